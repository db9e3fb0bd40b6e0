import { mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, inject, test } from 'vitest';
import { expectGolden } from '../support/golden.ts';
import { npmInstall } from '../support/install.ts';
import { inlineProject } from '../support/project.ts';
import { NEXT_SOURCES, REACT_SOURCES } from './front-end.ts';

const TSCONFIG = JSON.stringify({
  compilerOptions: {
    strict: true,
    target: 'es2022',
    module: 'preserve',
    jsx: 'react-jsx',
    experimentalDecorators: true,
    noEmit: true,
    skipLibCheck: true,
  },
  include: ['src'],
});

const COUNTER = `
  import { useState } from 'react';

  export function useCounter(start: number) {
    const [count, setCount] = useState(start);
    return { count, increment: () => setCount(count + 1), double: () => setCount(count * 2) };
  }

  export function Counter({ max }: { max: number }) {
    const { count, increment } = useCounter(0);
    return <button disabled={count >= max} onClick={increment}>Clicked {count}</button>;
  }`;

const ROUTER = `
  import { Router, type RequestHandler } from 'express';

  export interface Notes {
    add(text: string): Promise<number>;
  }

  export const signedIn: RequestHandler = (req, res, next) => {
    if (req.get('authorization')) next();
    else res.status(401).end();
  };

  export function notesRouter(notes: Notes) {
    return Router().post('/notes', async (req, res) => {
      if (!req.body.text) return res.status(400).json({ error: 'text is required' });
      return res.status(201).json({ id: await notes.add(req.body.text) });
    });
  }`;

const SERVICE = `
  import { writeFileSync } from 'node:fs';

  const Injectable = (): ClassDecorator => () => {};

  @Injectable()
  export class Exporter {
    constructor(private readonly rates: { rateOf(currency: string): Promise<number> }) {}

    async save(path: string, currency: string): Promise<void> {
      const rate = await this.rates.rateOf(currency);
      if (rate <= 0) throw new Error('No rate is known');
      writeFileSync(path, currency + ' ' + rate);
    }
  }`;

let withHelpers: string;
let env: Record<string, string>;

beforeAll(() => {
  withHelpers = mkdtempSync(join(inject('installation'), 'helpers-'));
  writeFileSync(join(withHelpers, 'package.json'), '{ "private": true }');
  npmInstall(withHelpers, [
    // Vitest loads a DOM from beside itself.
    `vitest@${process.env.E2E_VITEST ?? '4.1'}`,

    'react@19',
    'react-dom@19',
    '@types/react@19',
    '@testing-library/react@16',
    '@testing-library/dom@10',
    'happy-dom@20',
    'react-router@7',
    'react-redux@9',
    '@reduxjs/toolkit@2',
    '@tanstack/react-query@5',
    'zustand@5',
    'next@15',
    'express@5',
    '@types/express@5',
    'supertest@7',
    '@types/supertest@7',
  ]);
  const bins = [withHelpers, inject('installation')].map((folder) => join(folder, 'node_modules/.bin'));
  env = { PATH: [...bins, process.env.PATH].join(':') };
});

async function failingSubjectsOf(project: ReturnType<typeof inlineProject>): Promise<Set<string | undefined>> {
  const { testResults } = await project.vitest([], { env });
  const results = testResults.flatMap(({ assertionResults }) => assertionResults);
  return new Set(results.filter(({ status }) => status === 'failed').map(({ ancestorTitles }) => ancestorTitles[0]));
}

test('components, hooks, routes, middleware and services get tests that catch a bug in each', async ({ expect }) => {
  const project = inlineProject(
    { 'tsconfig.json': TSCONFIG, 'src/counter.tsx': COUNTER, 'src/notes.ts': ROUTER, 'src/exporter.ts': SERVICE },
    withHelpers,
  );

  const report = await project.generate([], { env });
  await expectGolden(expect, 'app', project, ['counter.gen.test.tsx', 'notes.gen.test.ts', 'exporter.gen.test.ts']);
  const counter = project.read('src/counter.gen.test.tsx');
  expect(counter).toMatch(/^\/\/ @vitest-\w+ happy-dom$/m);
  expect(counter).toMatch(/render\(<Counter max=/);
  expect(counter).toContain('renderHook(() => useCounter(');
  expect(counter).not.toMatch(/\bCounter\(/);
  expect(project.read('src/notes.gen.test.ts')).toContain('responds 201 to POST /notes');
  expect(project.read('src/exporter.gen.test.ts')).toContain("vi.mock('node:fs'");
  expect(await project.vitest([], { env })).toMatchObject({ code: 0, passed: report.testsWritten });

  project.edit('src/counter.tsx', (text) => text.replace('>= max', '> max').replace('count * 2', 'count / 2'));
  project.edit('src/notes.ts', (text) => text.replace('201', '200').replace("get('authorization')", "get('')"));
  project.edit('src/exporter.ts', (text) => text.replace('<= 0', '< 0'));
  expect(await failingSubjectsOf(project)).toEqual(
    new Set(['Counter', 'useCounter', 'notesRouter', 'signedIn', 'Exporter']),
  );
});

test('React is tested inside its providers, stores directly, and Next.js with no server', async ({ expect }) => {
  const config = { 'tsconfig.json': TSCONFIG, 'testwright.config.json': '{ "effort": 0.3 }' };
  const project = inlineProject({ ...config, ...REACT_SOURCES, ...NEXT_SOURCES }, withHelpers);
  const testsOf = (name: string): string => project.read(`src/${name.replace('.', '.gen.test.')}`);

  const report = await project.generate([], { env });
  expect(report.files.flatMap(({ suspectedBugs }) => suspectedBugs)).toEqual([]);
  await expectGolden(expect, 'react', project, ['back.gen.test.tsx', 'total.gen.test.tsx', 'use-total.gen.test.ts']);
  await expectGolden(expect, 'stores', project, ['basket.gen.test.ts', 'todos.gen.test.ts']);
  await expectGolden(expect, 'next', project, [
    'app/page.gen.test.tsx',
    'app/route.gen.test.ts',
    'app/actions.gen.test.ts',
  ]);
  expect(testsOf('back.tsx')).toContain('<MemoryRouter>');
  expect(testsOf('count.tsx')).toContain('<Provider store=');
  expect(testsOf('count.tsx')).not.toMatch(/mutated|_hot_|_cold_|toThrow/);
  expect(testsOf('use-total.ts')).toContain('QueryClientProvider');
  for (const state of ['Loading', 'No total', 'Total ']) expect(testsOf('total.tsx')).toContain(`Text('${state}`);
  expect(testsOf('pages.tsx')).toMatch(/\.onPick\(\d+\)/);
  expect(testsOf('pages.tsx')).toMatch(/options\.onSuccess\([^]*Text\('Saved /);
  expect(testsOf('use-dark.ts')).toContain("vi.stubGlobal('matchMedia'");
  expect(testsOf('themed/brand.tsx')).toMatch(/'\.\/testwright\.support[^]*<Wrapper>[^]*ACME/);
  expect(await project.vitest([], { env })).toMatchObject({ code: 0, passed: report.testsWritten });

  const bugs = [
    ['Back', 'back.tsx', 'navigate(to)', "navigate('/')"],
    ['Count', 'count.tsx', '> 9', '>= 9'],
    ['useTotal', 'use-total.ts', '* 2', '/ 2'],
    ['Total', 'total.tsx', 'isError ?', '!isError ?'],
    ['Menu', 'menu.tsx', 'setOpen(true)', 'setOpen(false)'],
    ['Names', 'names.tsx', '.sort()', ''],
    ['isFull', 'ids.ts', '>= limit', '> limit'],
    ['useBasket', 'basket.ts', 'Math.min', 'Math.max'],
    ['todos', 'todos.ts', '!==', '==='],
    ['NotePage', 'app/page.tsx', '(!note)', '(note)'],
    ['POST', 'app/route.ts', '400', '200'],
    ['chooseTheme', 'app/actions.ts', "set('theme'", "set('mode'"],
  ] as const;
  for (const [, file, right, wrong] of bugs) project.edit(`src/${file}`, (text) => text.replace(right, wrong));
  expect(await failingSubjectsOf(project)).toEqual(new Set(bugs.map(([subject]) => subject)));
});

test("a missing helper package is named with the command for the project's package manager", async () => {
  const project = inlineProject({
    'tsconfig.json': TSCONFIG,
    'pnpm-lock.yaml': 'lockfileVersion: 9.0\n',
    'src/hello.tsx': 'export const Hello = ({ name }: { name: string }) => <p>Hello {name}</p>;',
  });

  const report = await project.generate();
  expect(report.files[0].functions).toMatchObject([
    {
      name: 'Hello',
      status: 'skipped',
      next: 'Run `pnpm add -D @testing-library/react @testing-library/dom react-dom jsdom@26`.',
    },
  ]);
});
