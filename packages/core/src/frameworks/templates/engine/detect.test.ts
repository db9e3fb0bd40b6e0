import { createRequire } from 'node:module';
import { expect, test } from 'vitest';
import { analyseFiles, contentsAt, shapesAt } from '../../../engine/analysis/test-support.ts';
import { registerFormats } from '../../../shared/component-files.ts';
import { svelteFormat } from '../../svelte/engine/format.ts';
import { adapter as svelte } from '../../svelte/engine/adapter.ts';
import { adapter as sveltekit } from '../../sveltekit/engine/adapter.ts';
import { adapter as vue } from '../../vue/engine/adapter.ts';
import { vueFormat } from '../../vue/engine/format.ts';

registerFormats([vueFormat, svelteFormat]);
const forwarded = (name: string): string =>
  `module.exports = require(${JSON.stringify(createRequire(import.meta.url).resolve(name))});`;
const PACKAGES = {
  'node_modules/vue/compiler-sfc.js': forwarded('vue/compiler-sfc'),
  'node_modules/svelte/compiler.js': forwarded('svelte/compiler'),
  'node_modules/svelte/package.json': '{}',
  'node_modules/@sveltejs/kit/package.json': '{}',
};

function analysed(files: Record<string, string>) {
  const { facts } = analyseFiles({ ...files, ...PACKAGES }, [vue, svelte, sveltekit]);
  const drive = facts.subjects[0]!.drive!;
  return {
    facts,
    drive,
    contents: (...path: string[]) => contentsAt(facts, drive.scenario, ...path),
    kinds: (...path: string[]) => shapesAt(facts, drive.scenario, ...path).map(({ kind }) => kind),
  };
}

test('a Vue component has its props, models, listeners and slots', () => {
  const { facts, contents, kinds } = analysed({
    'user-card.vue': `<script setup lang="ts">
      defineProps<{ age: number }>();
      const open = defineModel<boolean>('open');
      const emit = defineEmits(['page-change']);
      </script>
      <template><p @click="emit('page-change')"><slot /><slot name="footer" /></p></template>`,
  });
  expect(facts.subjects.map(({ titles }) => titles)).toEqual([['UserCard']]);
  expect(contents('props')).toEqual(['age', 'open', 'onPageChange', 'onUpdate:open']);
  expect([...kinds('props', 'age'), ...kinds('props', 'open')]).toEqual(['number', 'boolean']);
  expect(contents('slots')).toEqual(['default', 'footer']);
});

test('a page is visited at its own route, with the components that the application registers', () => {
  const { drive, contents } = analysed({
    'Note.vue': `<script>export default { props: { note: Object } };</script>
      <template><AppLink>{{ note.title }} {{ $route.params.id }}</AppLink></template>`,
    'AppLink.vue': '<template><a><slot /></a></template>',
    'router.js': `import { createRouter } from 'vue-router';
      import AppLink from './AppLink.vue';
      export const router = createRouter({ routes: [
        { path: '/', component: AppLink },
        { path: '/notes', children: [{ path: ':id', component: () => import('./Note.vue') }] },
      ] });`,
    'main.js':
      "import { createApp } from 'vue';\nimport AppLink from './AppLink.vue';\ncreateApp({}).component('AppLink', AppLink);",
  });
  expect(contents('props', 'note')).toEqual(['title']);
  expect(contents('route', 'path')).toEqual(['/notes/:id']);
  expect(drive.details).toMatchObject({ roles: [{ is: 'router' }, { is: 'component', name: 'AppLink' }] });
});

test('a composable needs no package, and a component only for lifecycle hooks', () => {
  const plain = analysed({
    'useLikes.ts':
      "import { useCount } from './useCount';\nexport function useLikes(onUpdate: () => void) { onUpdate(); return useCount(); }",
    'useCount.ts': "import { ref } from 'vue';\nexport const useCount = () => ref(0);",
  });
  expect(plain.drive).toMatchObject({
    kind: 'composable',
    needs: { packages: [], dom: false },
    details: { isMounted: false },
  });
  const mounted = analysed({
    'useReady.ts': "import { onMounted } from 'vue';\nexport function useReady(done: () => void) { onMounted(done); }",
  });
  expect(mounted.drive).toMatchObject({ needs: { dom: true }, details: { isMounted: true } });
});

test('untyped Svelte props are followed through loops and into the components that get them', () => {
  const { contents, kinds } = analysed({
    'List.svelte': `<script>import Row from './Row.svelte'; const { notes, children } = $props();</script>
      {#each notes as note}<Row item={note} />{/each}{@render children()}`,
    'Row.svelte': '<script>const { item } = $props();</script>{item.author.name}{#if item.pinned}*{/if}',
  });
  expect(contents('props', 'notes')).toEqual(['author', 'pinned']);
  expect(kinds('props', 'notes', 'pinned')).toEqual(['boolean']);
  expect(kinds('props', 'children')).toEqual(['constant']);
});

test("an action gets the parts of an event that it uses, and the project's API client is mocked", () => {
  const { facts, drive, contents } = analysed({
    'src/routes/(app)/notes/[id]/+page.server.js': `import { error, redirect } from '@sveltejs/kit';
      import { call } from '../../../../http.js';
      export const actions = {
        move: async ({ locals, params, request, url }) => {
          if (!locals.user) error(401);
          const data = await request.formData();
          const [{ folder }] = await Promise.all([call(params.id, data.get('to'), url.searchParams.get('from'))]);
          redirect(307, folder.path);
        },
      };`,
    'src/http.js': 'export async function call(path) { return JSON.parse(await (await fetch(path)).text()); }',
  });
  expect(drive.details).toMatchObject({ route: '/notes/[id]', method: 'POST' });
  expect([contents('event', 'locals'), contents('event', 'params'), contents('form'), contents('query')]).toEqual([
    ['user'],
    ['id'],
    ['to'],
    ['from'],
  ]);
  expect(facts.mockTargets.map(({ name }) => name)).toEqual(['callMock']);
  const mock = facts.shapes[facts.mockTargets[0]!.shape]!;
  const promise = mock.kind === 'object' ? facts.shapes[mock.calls[0]!.returns]! : mock;
  expect(promise.kind === 'builtin' && contentsAt(facts, promise.arguments[0]!, 'folder')).toEqual(['path']);
});
