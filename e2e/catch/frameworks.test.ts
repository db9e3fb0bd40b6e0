import { mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, inject, test } from 'vitest';
import { npmInstall } from '../support/install.ts';
import { inlineProject } from '../support/project.ts';

const COUNTER = `<script setup lang="ts">
import { ref } from 'vue';
const count = ref(0);
function add() {
  count.value += 1;
}
</script>

<template>
  <button @click="add">Clicked {{ count }}</button>
</template>
`;

const ROUTES = `import { Hono } from 'hono';
export const app = new Hono();
app.get('/admin', (c) => {
  if (c.req.query('role') !== 'admin') return c.json({ error: 'Forbidden' }, 403);
  return c.json({ users: 2 });
});
`;

test('renders a single-file component and requests a route', { timeout: 240_000 }, async () => {
  const parent = mkdtempSync(join(inject('installation'), 'frameworks-'));
  writeFileSync(join(parent, 'package.json'), '{ "private": true }');
  npmInstall(parent, [
    // Vitest loads a DOM from beside itself.
    `vitest@${process.env.E2E_VITEST ?? '4.1'}`,
    'happy-dom@20',
    'vue@3',
    '@vitejs/plugin-vue@6',
    '@testing-library/vue@8',
    'hono@4',
  ]);
  const project = inlineProject(
    {
      'testwright.config.json': '{ "effort": 0.2, "lint": false }',
      'vite.config.ts': "import vue from '@vitejs/plugin-vue';\nexport default { plugins: [vue()] };\n",
      'src/Counter.vue': COUNTER,
      'src/app.ts': ROUTES,
    },
    parent,
  );
  await project.commit();
  project.write('src/Counter.vue', COUNTER.replace('+= 1', '+= 2'));
  project.write('src/app.ts', ROUTES.replace('403', '200'));

  const PATH = `${join(inject('installation'), 'node_modules/.bin')}:${process.env.PATH}`;
  const { catches, files } = await project.report(['catch'], { env: { PATH } });

  expect(catches).toMatchObject([
    {
      cause: { source: 'src/Counter.vue', name: 'add', line: 5 },
      before: expect.stringContaining('Clicked 1'),
      after: expect.stringContaining('Clicked 2'),
    },
    { source: 'src/app.ts', before: expect.stringContaining('403'), after: expect.stringContaining('200') },
  ]);
  expect(files).toMatchObject([
    { functions: [{ name: 'add' }], statements: [{ line: 5, isCompared: true }] },
    { statements: [{ line: 4, isCompared: true }] },
  ]);
});
