import { createRequire } from 'node:module';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { instrument } from '../../../engine/mutation/instrument/instrument.ts';
import { registerFormats } from '../../../shared/component-files.ts';
import { PROBE } from '../../../shared/mutation-plan.ts';
import { lineOf, parse, syntaxErrorOf } from '../../../shared/syntax/nodes.ts';
import { Probe } from '../../../worker/runtime/probe.ts';
import { svelteFormat } from '../../svelte/engine/format.ts';
import { vueFormat } from '../../vue/engine/format.ts';

registerFormats([vueFormat, svelteFormat]);
const require = createRequire(import.meta.url);
const parsed = (name: string, text: string) => parse(`${import.meta.dirname.replaceAll('\\', '/')}/${name}`, text);

function mutantsOf(name: string, text: string): string[] {
  const file = parsed(name, text);
  return instrument(file).plan.mutants.map(
    ({ start, end, replacement }) => `${lineOf(file, start)}: ${text.slice(start, end)} -> ${replacement}`,
  );
}

const VUE = `<template>
  <p v-if="count > 9" :title='count ? "some" : "none"'>{{ tags.map((tag) => tag + '!').join() }}</p>
  <button v-for="tag in tags.slice(1)" :key="tag + 1" @click="handlers?.save">{{ tag }}</button>
</template>
<script setup lang="ts">
const FALLBACK = 'new';
const props = withDefaults(defineProps<{ count: number; tags: string[]; kind?: string }>(), { kind: FALLBACK });
const emit = defineEmits(['save']);
const handlers = { save: () => emit('save', props.count + 1) };
</script>`;

const SVELTE = `<script lang="ts">
  let { items, label = 'Add', value = $bindable(0) }: { items: string[]; label?: string; value?: number } = $props();
  const isEmpty = $derived(items.length === 0);
  class Timer {
    elapsed: number;
    constructor() {
      this.elapsed = $state(1 + 2);
      $effect(() => console.log(this.elapsed));
    }
  }
</script>
{#if isEmpty}{label}{value + 1}{:else if items[0]}{#each items as item}<b class:on={!item}>{item}</b>{/each}{/if}
<button onclick={() => (value += 1)}>{label}</button>
<style lang="scss">$gap: 1px; b { margin: $gap; }</style>`;

describe('a Vue component', () => {
  test('has mutants in its script and template, and none in what its compiler reads', () => {
    const mutants = mutantsOf('Tags.vue', VUE);
    expect(mutants).toEqual(expect.arrayContaining(['2: count > 9 -> true', '2: "some" -> ""', '9: \'save\' -> ""']));
    expect(mutants.filter((each) => /^[678]:|handlers\?|tag \+ 1/.test(each))).toEqual([]);
  });

  test('compiles once instrumented', () => {
    const compiler = require('vue/compiler-sfc');
    const { descriptor, errors } = compiler.parse(instrument(parsed('Tags.vue', VUE)).code);
    expect(errors).toEqual([]);
    expect(compiler.compileScript(descriptor, { id: 'tags' }).content).toContain('default: FALLBACK');
  });

  test('renders under each mutant as its mutated text would', async () => {
    const [vue, { renderToString }] = [require('vue'), require('vue/server-renderer')];
    const { parse: split, compileTemplate } = require('vue/compiler-sfc');
    const htmlOf = (text: string, data: object, probe?: Probe): Promise<string> => {
      const { code } = compileTemplate({
        id: 'a',
        filename: 'a.vue',
        source: split(text).descriptor.template.content,
        compilerOptions: { mode: 'function', prefixIdentifiers: true },
      });
      const render = new Function('Vue', PROBE, vueFormat.unbind!(code, PROBE))(vue, probe);
      return renderToString(vue.createSSRApp({ data: () => data, render }));
    };
    const text = `<template><p v-if="count > 1 && name" :title="name + '}}'">{{ count < 3 ? "few" : [1].map((n) => ({ n })).length }}</p></template>`;
    const { plan, code } = instrument(parsed('Law.vue', text));
    const data = fc.record({ count: fc.integer({ min: 0, max: 4 }), name: fc.constantFrom('', 'Ada') });
    await fc.assert(
      fc.asyncProperty(fc.constantFrom(...plan.mutants), data, async ({ id, start, end, replacement }, given) => {
        const probe = Object.assign(new Probe('Law.vue', plan.mutants.length, plan.branches.length), { active: id });
        const mutated = text.slice(0, start) + vueFormat.escape!(replacement) + text.slice(end);
        expect(await htmlOf(code, given, probe)).toBe(await htmlOf(mutated, given));
      }),
      { seed: 1, numRuns: 60 },
    );
  });
});

describe('a Svelte component', () => {
  test('has mutants in its script and in expressions that touch', () => {
    expect(mutantsOf('List.svelte', SVELTE)).toEqual(
      expect.arrayContaining(['2: \'Add\' -> ""', '12: isEmpty -> false', '12: items[0] -> true', '12: !item -> item']),
    );
  });

  test('compiles once instrumented, with its runes where they were', () => {
    const { code } = instrument(parsed('List.svelte', SVELTE));
    const { js } = require('svelte/compiler').compile(code.replace(/<style[^]*/, ''), { runes: true });
    expect(js.code).toContain(`${PROBE}.on(`);
  });
});

test.for([
  ['Tags.vue', VUE],
  ['List.svelte', SVELTE],
] as const)('%s has the same mutants with a byte order mark and CRLF', ([name, text]) => {
  const windows = mutantsOf(name, `\uFEFF${text.replaceAll('\n', '\r\n')}`);
  expect(windows.map((each) => each.replaceAll('\r', ''))).toEqual(mutantsOf(name, text));
});

test.for([
  ['Bad.vue', '<template>\n<p></template>', /^line 2: .*end tag/],
  ['Bad.svelte', '<p></p>\n{#if ready}', /^line 2: Block was left open/],
] as const)('%s, which its compiler refuses, has a syntax error', ([name, text, error]) => {
  expect(syntaxErrorOf(parsed(name, text))).toMatch(error);
});

test('a comment at the top leaves a component out', () => {
  expect(mutantsOf('Tags.vue', `<!-- testwright-ignore -->\n${VUE}`)).toEqual([]);
  expect(mutantsOf('Tags.vue', VUE.replace('lang="ts">', 'lang="ts">\n// testwright-ignore\n'))).toEqual([]);
});
