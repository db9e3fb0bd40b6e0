import { readdirSync } from 'node:fs';
import { beforeAll, describe, expect, test } from 'vitest';
import type { GenerateReport } from '@testwright/core';
import { fileOf, subjectsOf } from '../core/reports.ts';
import { inlineProject } from '../support/project.ts';

const CANARIES = ['data/app.lock', 'data/app.pid', 'uploads/photo.jpg'];

function packageOf(name: string, files: Record<string, string>): Record<string, string> {
  const all = { 'package.json': JSON.stringify({ name, main: 'index.js' }), ...files };
  return Object.fromEntries(Object.entries(all).map(([file, text]) => [`node_modules/${name}/${file}`, text]));
}

const project = inlineProject({
  'testwright.config.json': '{ "effort": 0.2 }',
  // It does harm only if the folder has files, which it has not while the tests are made.
  ...packageOf('sweeper', {
    'index.js': `
      const fs = require('fs');
      exports.sweep = (folder) => (fs.existsSync(folder) ? fs.readdirSync(folder) : []).map((name) => (fs.rmSync(folder + '/' + name), name));
      exports.plural = (count) => (count === 1 ? 'file' : 'files');`,
    'index.d.ts': 'export function sweep(folder: string): string[];\nexport function plural(count: number): string;',
  }),
  ...packageOf('envfile', {
    'index.js': "exports.config = () => { try { require('fs').readFileSync('.env'); } catch {} };",
    'index.d.ts': 'export function config(): void;',
    'auto.js': "require('./index.js').config();",
  }),
  // Like a real mapper, it queues queries until it is connected, and refuses to define a model twice.
  ...packageOf('mapper', {
    'index.js': `
      require('net');
      class Model { static findOne() { return new Promise(() => {}); } static create() { return new Promise(() => {}); } }
      exports.Model = Model;
      exports.models = {};
      exports.Schema = class { statics = {}; };
      exports.model = (name, schema) => {
        if (exports.models[name]) throw new Error('Cannot overwrite ' + name);
        return (exports.models[name] = Object.assign(class extends Model {}, schema.statics));
      };`,
    'index.d.ts': `
      export interface Model { new (): object; findOne(filter: object): Promise<object | null>; create(fields: object): Promise<object> }
      export const Model: Model;
      export class Schema { statics: Record<string, Function> }
      export function model(name: string, schema: Schema): Model;`,
  }),
  ...packageOf('store', {
    'index.js': "require('net');\nexports.Client = class { get() { return new Promise(() => {}); } };",
    'index.d.ts': 'export class Client { get(key: string): Promise<string | null> }',
  }),
  'src/clean.ts': `
    import { plural, sweep } from 'sweeper';
    export function cleanUploads(): string { const { length } = sweep('uploads'); return length + ' ' + plural(length); }`,
  'src/lock.ts': `
    import { createRequire } from 'node:module';
    const load = createRequire(import.meta.url);
    const { existsSync, unlinkSync } = load('node:fs') as typeof import('node:fs');
    export function dropLock(): void { if (existsSync('data/app.lock')) unlinkSync('data/app.lock'); }`,
  'src/pid.ts': `
    export function dropPid(): void {
      const fs = process.getBuiltinModule('node:fs');
      if (fs.existsSync('data/app.pid')) fs.unlinkSync('data/app.pid');
    }`,
  'src/config.ts': "import { config } from 'envfile';\nconfig();\nexport const pageSize = 20;",
  'src/theme.ts': `
    import { readFileSync } from 'node:fs';
    const saved = JSON.parse(readFileSync('data/theme.json', 'utf8').trim()) as { name?: string };
    export const classOf = (part: string): string => (saved.name ?? 'light') + '-' + part;`,
  'src/rates.json': '{ "rates": [7] }',
  'src/rates.ts': `
    import { readFileSync } from 'node:fs';
    const [rate] = JSON.parse(readFileSync(new URL('rates.json', import.meta.url), 'utf8')).rates as [number];
    export const label = (): string => 'rate ' + rate;`,
  'src/local.ts': `
    import { readFileSync } from 'node:fs';
    const saved = JSON.parse(readFileSync(new URL('absent.json', import.meta.url), 'utf8')) as { name?: string };
    export const greet = (): string => 'hello ' + (saved.name ?? 'you');`,
  'src/paging.ts': `
    import { pageSize } from './config.js';
    export function pageCount(total: number): number { return total <= 0 ? 0 : Math.ceil(total / pageSize); }`,
  'src/paging.test.ts': `
    import { expect, it } from 'vitest';
    import { pageCount } from './paging.js';
    it('has no pages when empty', () => expect(pageCount(0)).toBe(0));`,
  'src/session.ts': `
    import 'envfile/auto.js';
    import { Client } from 'store';
    const cache = globalThis as { client?: Client };
    const client = (cache.client ??= new Client());
    export async function userOf(id: string): Promise<string> { return (await client.get('user:' + id)) ?? 'guest'; }`,
  // Only its caller can reach these functions.
  'src/rules.ts': `
    import { pageSize } from './config.js';
    export default [(n: number) => n > 0 && n <= pageSize, (n: number) => n % 2 === 0 || n === 1];`,
  'src/check.ts':
    "import rules from './rules.js';\nexport const isValid = (n: number): boolean => rules.every((rule) => rule(n));",
  // A cycle that loads only from app.ts.
  'src/cycle/app.ts': "import { routes } from './routes.js';\nexport const tax = 2;\nexport const { length } = routes;",
  'src/cycle/routes.ts': "import { prices } from './prices.js';\nexport const routes = [prices.gross];",
  'src/cycle/prices.ts':
    "import { tax } from './app.js';\nexport const prices = { gross: (net: number): number => net + tax };",
  'src/legacy/package.json': '{ "type": "commonjs" }',
  'src/legacy/limits.js': 'exports.MAX = 10;',
  'src/legacy/report.js': `
    const fs = require('node:fs');
    const { MAX } = require('./limits.js');
    exports.clamp = (n) => (n > MAX ? MAX : n);
    exports.target = (link) => fs.realpathSync(link);`,
  'src/legacy/note.js': `
    const mapper = require('mapper');
    const schema = new mapper.Schema();
    schema.statics.isTaken = async function (title) { return Boolean(await this.findOne({ title })); };
    module.exports = mapper.model('Note', schema);`,
  'src/legacy/notes.js': `
    const Note = require('./note.js');
    async function addNote(body) {
      if (await Note.isTaken(body.title)) throw new Error('taken');
      return Note.create(body);
    }
    module.exports = { addNote };`,
});
let report: GenerateReport;

const testOf = (source: string): string => project.read(fileOf(report, source).testFile!);

beforeAll(async () => {
  project.edit('tsconfig.json', (text) => text.replace('"strict"', '"types":["node"],"strict"'));
  report = await project.generate();
});

test('a package that looks outside is mocked, and its pure parts stay real', () => {
  expect(testOf('src/clean.ts')).toContain('sweep: sweepMock');
  expect(testOf('src/clean.ts')).not.toContain('pluralMock');
});

test.each(['src/lock.ts', 'src/pid.ts'])('%s gets a test for each branch of its existence check', (source) => {
  expect(testOf(source)).toMatch(/expect\(unlinkSyncMock\)\.toHaveBeenCalled/);
  expect(testOf(source)).toContain('expect(unlinkSyncMock).not.toHaveBeenCalled()');
});

test("a mock of a required built-in leaves Node's loader alone", () => {
  expect(subjectsOf(fileOf(report, 'src/legacy/report.js'))).toEqual(['report.clamp', 'report.target']);
});

describe('start-up code', () => {
  test('that reads .env is mocked, and the tests that run it for real still count', () => {
    expect(testOf('src/paging.ts')).toContain("vi.mock('envfile'");
    expect(fileOf(report, 'src/paging.ts').ignoredTests).toEqual([]);
    expect(fileOf(report, 'src/paging.ts').mutants.caughtBefore).toBeGreaterThan(0);
  });

  test('does not block a file that only its callers reach', () => {
    expect(fileOf(report, 'src/rules.ts').problem).toBeUndefined();
  });

  test('may form a cycle that loads only from its top', () => {
    expect(testOf('src/cycle/prices.ts')).toContain("import './app.js';");
  });

  test('that parses a file gets an empty one', () => {
    expect(testOf('src/theme.ts')).toContain("readFileSync: () => '{}'");
  });

  test("that reads a file beside it gets the real one, if that is the project's own", () => {
    expect(testOf('src/rates.ts')).toContain("toBe('rate 7')");
    expect(testOf('src/local.ts')).toContain("readFileSync: () => '{}'");
  });

  test('may be a bare import, or cache a client that connects lazily', () => {
    expect(testOf('src/session.ts')).toContain("vi.mock('envfile/auto.js'");
    expect(testOf('src/session.ts')).toContain("expect(getMock).toHaveBeenCalledExactlyOnceWith('user:");
  });

  test('may define a model, whose queries are then mocked', () => {
    expect(subjectsOf(fileOf(report, 'src/legacy/note.js'))).toContain('note.isTaken');
    expect(subjectsOf(fileOf(report, 'src/legacy/notes.js'))).toEqual(['notes.addNote']);
    expect(testOf('src/legacy/notes.js')).toContain("vi.spyOn(mapper.Model, 'findOne')");
  });
});

test("unconfined, the tests pass and leave the user's files alone", async () => {
  for (const name of CANARIES) project.write(name, '');

  expect(await project.vitest(['.gen.'])).toMatchObject({ code: 0, passed: report.testsWritten });
  expect(
    ['data', 'uploads'].flatMap((folder) => readdirSync(project.path(folder)).map((name) => `${folder}/${name}`)),
  ).toEqual(CANARIES);
});
