import { mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, inject, test } from 'vitest';
import { expectGolden } from '../support/golden.ts';
import { npmInstall, VITEST_VERSION } from '../support/install.ts';
import { inlineProject } from '../support/project.ts';

const SETTINGS = '{ "effort": 0.3 }';
const compilerOptions = { strict: true, target: 'es2022', module: 'preserve', noEmit: true, skipLibCheck: true };

const VUE = {
  'testwright.config.json': SETTINGS,
  'tsconfig.json': JSON.stringify({ compilerOptions, include: ['src'] }),
  'vite.config.ts': "import vue from '@vitejs/plugin-vue';\nexport default { plugins: [vue()] };",
  'src/Badge.vue': `\uFEFF<script setup lang="ts">
    import { useRouter } from 'vue-router';
    import { useCartStore } from './cart';

    defineProps<{ count: number }>();
    const emit = defineEmits<{ leave: [size: number] }>();
    const cart = useCartStore();
    const router = useRouter();

    async function checkOut() {
      emit('leave', cart.size);
      await router.push('/checkout');
    }
    </script>

    <template>
      <span>{{ count > 9 ? '9+' : count }}</span>
      <button v-if="count !== 0" @click="checkOut">Check out</button>
    </template>`.replaceAll('\n', '\r\n'),
  'src/cart.ts': `
    import { defineStore } from 'pinia';

    export const useCartStore = defineStore('cart', {
      state: () => ({ skus: [] as string[] }),
      getters: { size: (state) => state.skus.length },
      actions: {
        add(sku: string) {
          this.skus.push(sku);
        },
      },
    });`,
  'src/useCount.ts': "import { ref } from 'vue';\nexport const useCount = (start: number) => ref(start);",
  'src/useLikes.ts': `
    import { useCount } from './useCount';

    export function useLikes(start: number) {
      const likes = useCount(start);
      return { likes, like: () => (likes.value += 1) };
    }`,
};

const SVELTE = {
  'testwright.config.json': SETTINGS,
  '.gitignore': 'node_modules\n.svelte-kit\n',
  'package.json':
    '{ "name": "fixture", "private": true, "type": "module", "devDependencies": { "@sveltejs/kit": "2", "@testing-library/svelte": "5" } }',
  'tsconfig.json':
    '{ "extends": "./.svelte-kit/tsconfig.json", "compilerOptions": { "strict": true, "skipLibCheck": true } }',
  'vite.config.ts': "import { sveltekit } from '@sveltejs/kit/vite';\nexport default { plugins: [sveltekit()] };",
  'svelte.config.js': 'export default {};',
  'src/app.html': '%sveltekit.head%<div>%sveltekit.body%</div>',
  'src/app.d.ts': 'declare global { namespace App { interface Locals { user?: { token: string } } } }\nexport {};',
  'src/routes/notes/[id]/+page.svelte': `
    <script lang="ts">
      import { page } from '$app/state';
      import type { Snippet } from 'svelte';

      let { max, onfull, children }: { max: number; onfull: () => void; children: Snippet } = $props();
      let count = $state(0);
      const isFull = $derived(count >= max);

      function add() {
        count += 1;
        if (isFull) onfull();
      }
    </script>

    {#if page.data.user}<p>Hello {page.data.user.name}</p>{/if}
    <button disabled={isFull} onclick={add}>Added {count}</button>
    {@render children()}`,
  'src/routes/notes/[id]/+page.server.ts': `
    import { error, fail, redirect } from '@sveltejs/kit';
    import { NOTES_URL } from '$env/static/private';
    import type { Actions } from './$types';

    export const actions: Actions = {
      rename: async ({ locals, params, request, fetch }) => {
        if (!locals.user) error(401);
        const title = (await request.formData()).get('title');
        if (!title) return fail(400, { missing: true });
        await fetch(\`\${NOTES_URL}/\${params.id}\`, { method: 'PUT', body: title });
        redirect(303, '/notes');
      },
    };`,
  '.env': 'NOTES_URL=https://notes.example.org\n',
};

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

let installation: string;

beforeAll(() => {
  installation = mkdtempSync(join(inject('installation'), 'templates-'));
  writeFileSync(join(installation, 'package.json'), '{ "private": true }');
  npmInstall(installation, [
    // Vitest loads a DOM from beside itself.
    `vitest@${VITEST_VERSION}`,
    'vite@7',
    'jsdom@26',
    'typescript@5.9',
    'vue@3',
    'pinia@3',
    'vue-router@4',
    '@vitejs/plugin-vue@6',
    '@testing-library/vue@8',
    'vue-tsc@3',
    'svelte@5',
    '@sveltejs/kit@2',
    '@sveltejs/vite-plugin-svelte@6',
    '@testing-library/svelte@5',
    'svelte-check@4',
    'hono@4',
  ]);
  // SvelteKit serves no file from outside its workspace.
  writeFileSync(join(installation, 'package.json'), '{ "private": true, "workspaces": ["*"] }');
});

test('Vue components, composables and stores get tests that type-check and catch bugs', async ({ expect }) => {
  const project = inlineProject(VUE, installation);
  const report = await project.generate();
  expect(report).toMatchObject({ code: 0, unsupported: [] });
  await expectGolden(expect, 'vue', project, ['Badge.gen.test.ts', 'cart.gen.test.ts', 'useLikes.gen.test.ts']);
  expect(await project.run('vue-tsc', [])).toMatchObject({ code: 0, stdout: '' });
  expect(await project.vitest()).toMatchObject({ code: 0, passed: report.testsWritten });
  const { files } = await project.report(['score', 'src/Badge.vue']);
  expect(files[0].mutantResults).toContainEqual(
    expect.objectContaining({ line: 17, replacement: 'true', status: 'killed' }),
  );

  project.edit('src/Badge.vue', (text) => text.replace('count > 9', 'count < 9'));
  project.edit('src/useLikes.ts', (text) => text.replace('+= 1', '-= 1'));
  const { testResults } = await project.vitest(['Badge', 'useLikes']);
  expect(testResults.map(({ status }: { status: string }) => status)).toEqual(['failed', 'failed']);
});

test('Svelte components and SvelteKit actions get tests that type-check and catch bugs', async ({ expect }) => {
  const project = inlineProject(SVELTE, installation);
  const folder = 'routes/notes/[id]';
  const report = await project.generate();
  expect(report).toMatchObject({ code: 0, unsupported: [] });
  const inFolder = { read: (name: string) => project.read(name.replace('src/', `src/${folder}/`)) };
  await expectGolden(expect, 'svelte', inFolder, ['page.gen.svelte.test.ts', 'page.server.gen.test.ts']);
  expect(await project.run('svelte-check', ['--output', 'machine'])).toMatchObject({ code: 0 });
  expect(await project.vitest()).toMatchObject({ code: 0, passed: report.testsWritten });

  project.edit(`src/${folder}/+page.svelte`, (text) => text.replace('#if page', '#if !page'));
  project.edit(`src/${folder}/+page.server.ts`, (text) => text.replace('if (!locals.user) error(401);', ''));
  const { testResults } = await project.vitest();
  expect(testResults.map(({ status }: { status: string }) => status)).toEqual(['failed', 'failed']);
});

test('catch renders a single-file component and requests a route', { timeout: 240_000 }, async ({ expect }) => {
  const project = inlineProject(
    {
      'testwright.config.json': '{ "effort": 0.2, "lint": false }',
      'vite.config.ts': "import vue from '@vitejs/plugin-vue';\nexport default { plugins: [vue()] };\n",
      'src/Counter.vue': COUNTER,
      'src/app.ts': ROUTES,
    },
    installation,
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
