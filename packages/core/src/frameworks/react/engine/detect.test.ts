import { describe, expect, test } from 'vitest';
import { analyseFiles, contentsAt, shapesAt } from '../../../engine/analysis/test-support.ts';
import type { FileFacts } from '../../../shared/facts.ts';
import { parse } from '../../../shared/syntax/nodes.ts';
import { adapter } from './adapter.ts';

function factsOf(text: string, name = 'view.tsx'): FileFacts {
  return analyseFiles({ [name]: text }, [adapter]).facts;
}

function kindsOf({ subjects }: FileFacts): [string, string | undefined][] {
  return subjects.map(({ titles, drive }) => [titles.join('.'), drive?.kind]);
}

describe('subjects', () => {
  test('components and hooks are driven, and come after what is called', () => {
    const facts = factsOf(`
      import React, { createElement, forwardRef, memo, useState } from 'react';
      export function Plain() { return <p />; }
      export const Fragmented = () => <></>;
      export const Wrapped = memo(forwardRef((props, ref) => <input ref={ref} />));
      export const WithoutJsx = () => createElement('p');
      export function Silent() { React.useEffect(() => {}); return null; }
      export function useFlag() { return useState(false); }
      export function renderRow() { return <tr />; }
      export function Point(x: number) { return { x }; }
      export function useless() { return useState(0); }
      export function useDefaults() { return 1; }`);
    expect(kindsOf(facts)).toEqual([
      ['renderRow', undefined],
      ['Point', undefined],
      ['useless', undefined],
      ['useDefaults', undefined],
      ['Plain', 'component'],
      ['Fragmented', 'component'],
      ['Wrapped', 'component'],
      ['WithoutJsx', 'component'],
      ['Silent', 'component'],
      ['useFlag', 'hook'],
    ]);
  });

  test('a class component is one subject, without its methods', () => {
    const facts = factsOf(`
      import { Component } from 'react';
      export class Clock extends Component { tick() {} render() { return <time />; } }`);
    expect(kindsOf(facts)).toEqual([['Clock', 'component']]);
  });

  test.each(['vue', 'solid-js', 'preact/hooks', 'hono/jsx'])('look-alikes from %s are left alone', (library) => {
    const facts = factsOf(`
      import { useThing } from '${library}';
      export const View = () => <p />;
      export const useOwn = () => useThing();`);
    expect(kindsOf(facts)).toEqual([
      ['View', undefined],
      ['useOwn', undefined],
    ]);
  });

  test('a hook gets the provider that its file exports', () => {
    const facts = factsOf(`
      import { createContext, useContext } from 'react';
      const Theme = createContext('light');
      export const useTheme = () => useContext(Theme);
      export const ThemeProvider = ({ theme }: { theme: string }) => <Theme value={theme} />;`);
    const { collaborators, scenario } = facts.subjects[0]!.drive!;
    expect(collaborators).toMatchObject([{ of: { name: 'ThemeProvider' } }]);
    expect(contentsAt(facts, scenario, 'inThemeProvider')).toEqual(['theme']);
  });
});

describe('scenarios', () => {
  test('rerendering, unmounting and waiting are offered only to code that can tell', () => {
    const still = factsOf('export const Label = ({ text }: { text: string }) => <p>{text}</p>;');
    const timed = factsOf('export function Toast() { useEffect(() => void setTimeout(close, 5)); return <p />; }');
    const offered = (facts: FileFacts, ...path: string[]) =>
      contentsAt(facts, facts.subjects[0]!.drive!.scenario, ...path);
    expect(offered(still)).toEqual(['props', 'interactions', 'isEarly']);
    expect(offered(still, 'props')).toEqual(['text']);
    expect(offered(still, 'interactions')).toEqual(['pick', 'text']);
    expect(offered(timed)).toEqual(['props', 'interactions', 'nextProps', 'isEarly', 'unmounts']);
    expect(offered(timed, 'interactions')).toEqual(['pick', 'text', 'ms']);
  });

  test('props in JavaScript come from their use and from propTypes', () => {
    const facts = factsOf(
      `export function Badge({ label, count }) { return <p>{label.trim()}{count}</p>; }
      Badge.propTypes = { count: PropTypes.number.isRequired, tone: PropTypes.oneOf(['info', 'danger']) };`,
      'badge.jsx',
    );
    const { scenario } = facts.subjects[0]!.drive!;
    expect(contentsAt(facts, scenario, 'props')).toEqual(['label', 'count', 'tone']);
    expect(shapesAt(facts, scenario, 'props', 'count')).toEqual([{ kind: 'number' }]);
    expect(contentsAt(facts, scenario, 'props', 'tone')).toEqual(['info', 'danger']);
  });

  test('the public functions that a hook returns can be called', () => {
    const facts = factsOf(`
      import { useEffect } from 'react';
      export function useCart(limit: number) {
        useEffect(() => {});
        return { limit, add: (id: string) => {}, clear() {}, _reset() {} };
      }`);
    const { scenario, parameters } = facts.subjects[0]!.drive!;
    expect(parameters).toEqual(['limit']);
    expect(contentsAt(facts, scenario, 'updates', 'member')).toEqual(['add', 'clear']);
    expect(contentsAt(facts, scenario, 'updates', 'nextArgs')).toEqual(['limit']);
  });

  test('a hook that takes nothing and returns no function has no updates', () => {
    const facts = factsOf(
      "import { useContext } from 'react';\nexport function useDark(): boolean { return useContext(Theme) === 'dark'; }",
    );
    expect(shapesAt(facts, facts.subjects[0]!.drive!.scenario, 'updates')).toEqual([{ kind: 'never' }]);
  });

  test('the clock and storage count when an imported file uses them', () => {
    const view = "import { saved } from './saved'; export const View = () => <p>{saved()}</p>;";
    const driveWith = (code: string) =>
      analyseFiles({ 'view.tsx': view, 'saved.ts': `export const saved = () => ${code};` }, [adapter]).facts
        .subjects[0]!.drive;
    expect(driveWith('Date.now()')).toMatchObject({ readsClock: true, details: { usesStorage: false } });
    expect(driveWith('localStorage.length')).toMatchObject({ readsClock: false, details: { usesStorage: true } });
  });
});

test.each([
  ['const row = () => <tr />;', true],
  ['const read = () => React.useContext(Theme);', true],
  ['const useTab = () => route.useSearch().tab;', true],
  ['const useTheme = () => use(Theme);', true],
  ['const find = () => users.useIndex(user());', false],
])('whether %s needs a DOM: %s', (text, expected) => {
  expect(adapter.needsDom!(parse('/view.tsx', text))).toBe(expected);
});

test.each([
  ['a library for Vue', "import { useRoute } from 'vue-router';"],
  ['auto-imports', 'declare function useRoute(): { path: string };'],
])('a composable that uses %s is no hook', (_, preamble) => {
  const facts = factsOf(`${preamble}\nexport function usePath() { return useRoute().path; }`, 'use-path.ts');
  expect(kindsOf(facts)).toEqual([['usePath', undefined]]);
});
