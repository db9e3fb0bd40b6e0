import { expect, test } from 'vitest';
import type { ObjectShape } from '../../shared/facts.ts';
import { analyseFiles, contentsAt, shapesAt } from '../analysis/test-support.ts';
import type { ModuleMocking } from '../seams/test-runner.ts';
import type { Observations } from './observations.ts';

const PACKAGES = {
  'node_modules/kit/package.json': '{ "dependencies": { "inner": "1" } }',
  'node_modules/kit/index.js': "require('inner');",
  'node_modules/inner/package.json': '{}',
  'node_modules/inner/index.js': '',
  'node_modules/db/package.json': '{}',
  'node_modules/db/index.js': "require('node:tls');",
};

interface Seen {
  /** The package whose file was on the stack. */
  in: string;
  callee?: string;
  isOnImport?: boolean;
}

/** Each mock target of `main.js`, as how it is put in place and its path. */
function mocksOf(texts: Record<string, string>, seen: Seen[] = [], moduleMocking?: ModuleMocking): string[] {
  const observedIn = (root: string): Observations => ({
    hasFailedToLoad: false,
    touches: seen.map(({ in: name, callee, isOnImport = false }) => ({
      files: [`${root}/node_modules/${name}/index.js`],
      isOnImport,
      isAtLoad: isOnImport,
      call: callee === undefined ? undefined : { file: `${root}/main.js`, callee },
    })),
  });
  const { facts } = analyseFiles({ ...texts, ...PACKAGES }, [], { observedIn, moduleMocking });
  return facts.mockTargets.map(({ module, path, inert }) =>
    [module?.via, module?.specifier, path.join('.'), inert && 'inert'].filter(Boolean).join(' '),
  );
}

const KIT = {
  'main.js': `
    import { save as store, tidy, KitError } from 'kit';
    export function run(text) { if (!text) throw new KitError(); return store(tidy(text)); }`,
};

test('a package stays real until it is seen to touch the outside', () => {
  expect(mocksOf(KIT)).toEqual([]);
});

test.each(['save', 'store'])('a touch in a call of %s mocks that member alone', (callee) => {
  expect(mocksOf(KIT, [{ in: 'kit', callee }])).toEqual(['import kit save']);
});

test("a dependency's touch after a wait mocks every call but that of an error class", () => {
  expect(mocksOf(KIT, [{ in: 'inner' }])).toEqual(['import kit save', 'import kit tidy']);
});

test('a package that touches the outside as it loads is replaced whole', () => {
  expect(mocksOf(KIT, [{ in: 'inner', isOnImport: true }])).toEqual([
    'import kit KitError inert',
    'import kit save',
    'import kit tidy',
  ]);
});

test.each([
  ['a default export', 'export default new Pool();', "import db from './db.js';"],
  ['a global', 'export const db = globalThis.db ?? new Pool();', "import { db } from './db.js';"],
  ['a factory', 'const make = () => new Pool();\nexport const db = make();', "import { db } from './db.js';"],
])('a client that can connect is followed through %s', (_, made, taken) => {
  const texts = {
    'main.js': `${taken}\nexport const count = async () => await db.query('x');`,
    'db.js': `import { Pool } from 'db';\n${made}`,
  };

  expect(mocksOf(texts)).toEqual(['import db Pool.new.query']);
});

test('after a failed load, start-up calls are mocked only in packages that can connect', () => {
  const text = "import { open } from 'db';\nimport { tidy } from 'kit';\nexport const both = [open(), tidy()];";
  const observedIn = (): Observations => ({ touches: [], hasFailedToLoad: true });
  const { facts } = analyseFiles({ 'main.js': text, ...PACKAGES }, [], { observedIn });

  expect(facts.mockTargets.map(({ path }) => path)).toEqual([['open']]);
});

test('after a failed load, the schema of a model stays real', () => {
  const texts = {
    'main.ts': "import { model, Schema } from 'db';\nexport const Note = model('Note', new Schema());",
    'node_modules/db/index.d.ts': `
      export interface Model { new (): object; findOne(filter: object): Promise<object | null> }
      export class Schema {}
      export function model(name: string, schema: Schema): Model;`,
  };
  const observedIn = (): Observations => ({ touches: [], hasFailedToLoad: true });

  expect(analyseFiles({ ...texts, ...PACKAGES }, [], { observedIn }).facts.mockTargets).toEqual([]);
});

test('what start-up code hands a mocked client to is mocked too', () => {
  const text = `
    import { logger } from 'kit';
    import { middleware } from 'inner';
    const log = logger();
    export const logRequests = middleware({ log });`;

  expect(mocksOf({ 'main.js': text }, [{ in: 'kit', callee: 'logger' }])).toEqual([
    'import kit logger inert',
    'import inner middleware inert',
  ]);
});

test.each([
  ["const { rmSync } = require('fs');", 'rmSync(path)', 'require fs rmSync'],
  ["const fs = require('fs');\nconst { rm } = fs.promises;", 'rm(path)', 'require fs promises.rm'],
  ['', "require('fs').rmSync(path)", 'require fs rmSync'],
  ["const load = createRequire('/');", "load('fs').rmSync(path)", 'require fs rmSync'],
  ['', "process.getBuiltinModule('fs').rmSync(path)", 'builtin fs rmSync'],
  ['', "(await import('fs')).rmSync(path)", 'import fs rmSync'],
  ['', "import('fs').then(({ rmSync }) => rmSync(path))", 'import fs rmSync'],
])('a built-in is mocked however it is got: %s %s', (head, call, mock) => {
  expect(mocksOf({ 'main.js': `${head}\nexports.drop = async (path) => ${call};` })).toEqual([mock]);
});

test('a runner without module mocks gets a spy, or else a reason', () => {
  const source = (head: string, call: string): Record<string, string> => ({
    'main.js': `${head}\nexport function drop(path) { ${call}(path); }`,
  });
  const { functions } = analyseFiles(source("const { rmSync } = require('fs');", 'rmSync'), [], {
    moduleMocking: 'none',
  });

  expect(mocksOf(source("const fs = require('fs');", 'fs.rmSync'), [], 'none')).toEqual(['spy fs rmSync']);
  expect(functions).toMatchObject([{ strategy: 'refactor first', advice: expect.stringContaining('fs rmSync') }]);
});

const CLIENT = { 'db.js': "import { PrismaClient } from '@prisma/client';\nexport const db = new PrismaClient();" };

/** Each mock target of `main.js`, as the name of its module's file and its path, with any helper. */
function projectMocksOf(texts: Record<string, string>, moduleMocking?: ModuleMocking): string[] {
  return analyseFiles(texts, [], { moduleMocking }).facts.mockTargets.map(({ module, path, wrapper, inert }) =>
    [module!.specifier.split('/').at(-1), path.join('.'), wrapper ?? inert].filter(Boolean).join(' '),
  );
}

test.each([
  ['await db.user.count()', ['db.js db.user.count']],
  ["await db.select().from('users').limit(1)", ['db.js db.select mockQuery']],
  ["{ const query = db('users').select(); query.where({}); return await query; }", ['db.js db mockQuery']],
  [
    'await db.$transaction(async (tx) => await tx.user.create())',
    ['db.js db.$transaction mockTransaction', 'db.js db.user.create'],
  ],
])("the project's own client is mocked at its import: %s", (body, mocks) => {
  const main = `import { db } from './db.js';\nexport const run = async () => ${body};`;

  expect(projectMocksOf({ 'main.js': main, ...CLIENT })).toEqual(mocks);
});

test('a service is mocked through a CommonJS index, and what lies behind it is not', () => {
  const texts = {
    'main.js': "const { users } = require('./services');\nexports.run = async () => await users.count();",
    'services.js': "module.exports.users = require('./users');",
    'users.js':
      "const { User } = require('./models');\nconst count = async () => await User.count();\nmodule.exports = { count };",
    'models.js': "module.exports.User = require('./user');",
    'user.js': "const mongoose = require('mongoose');\nconst User = mongoose.model('User');\nmodule.exports = User;",
  };

  expect(projectMocksOf(texts)).toEqual(['services.js users.count']);
  expect(projectMocksOf(texts, 'none')).toEqual([]);
});

test('a module that reaches no database stays real', () => {
  const main = "import { wait } from './wait.js';\nimport './db.js';\nexport const run = async () => await wait();";

  expect(projectMocksOf({ 'main.js': main, 'wait.js': 'export const wait = async () => {};', ...CLIENT })).toEqual([]);
});

test('mocks of one method are named by their owners, and a row has what a mapper reads', () => {
  const main = `
    import { db } from './db.js';
    const view = (post) => post.author.name;
    export const title = async () => { const { id, ...post } = await db.post.create(); return view(post); };
    export const join = async () => { if (await db.user.create()) throw new Error('taken'); };`;
  const { facts } = analyseFiles({ 'main.js': main, ...CLIENT });
  const replyOf = (index: number): number => {
    const { returns } = (facts.shapes[facts.mockTargets[index]!.shape] as ObjectShape).calls[0]!;
    return (facts.shapes[returns] as { arguments: number[] }).arguments[0]!;
  };

  expect(facts.mockTargets.map(({ name }) => name)).toEqual(['postCreateMock', 'userCreateMock']);
  expect(contentsAt(facts, replyOf(0), 'author')).toEqual(['name']);
  expect(facts.shapes[replyOf(1)]).toMatchObject({ isOrdered: true });
  expect(shapesAt(facts, replyOf(1))[0]).toMatchObject({ value: { value: null } });
});

test('mocked middleware lets requests through', () => {
  const main = `
    const compress = require('kit');
    const app = require('inner')();
    app.use(compress());
    module.exports = app;`;
  const observedIn = (root: string): Observations => ({
    hasFailedToLoad: false,
    touches: [{ files: [`${root}/node_modules/kit/index.js`], isOnImport: false, isAtLoad: true }],
  });
  const { mockTargets } = analyseFiles({ 'main.js': main, ...PACKAGES }, [], { observedIn }).facts;

  expect(mockTargets.find(({ module }) => module?.specifier === 'kit')?.inert).toBe(
    '() => (...args) => args[args.length - 1]()',
  );
  expect(mockTargets.flatMap(({ path }) => path)).not.toContain('exports');
});

test('Passport is mocked where it leaves the outcome to a callback', () => {
  const guard = (last: string): string[] =>
    mocksOf({
      'main.js': `
        import passport from 'passport';
        export const guard = (req, res, next) => passport.authenticate('jwt', ${last})(req, res, next);`,
    });

  expect(guard('{ session: false }')).toEqual([]);
  expect(guard('(error, user) => next(error, user)')).toEqual(['import passport default.authenticate']);
});

test('a spy reaches a member within a member', () => {
  const main = "import fs from 'node:fs'; export const move = (from, to) => fs.promises.rename(from, to);";

  expect(mocksOf({ 'main.js': main }, [], 'none')).toEqual(['spy node:fs promises.rename']);
});

test('without strictNullChecks a row may be missing, and it has what untyped code reads of it', () => {
  const { facts } = analyseFiles({
    'main.ts': `
      import { find } from 'db';
      const tagsOf = (row: any) => row.tags.map(String);
      export async function tags() { const row = await find(); return row ? tagsOf(row) : []; }`,
    'tsconfig.json': '{ "compilerOptions": { "strict": false, "module": "preserve", "target": "es2022" } }',
    'node_modules/db/index.d.ts': 'export function find(): Promise<{ id: number; title: string }>;',
    ...PACKAGES,
  });
  const promise = facts.shapes[(facts.shapes[facts.mockTargets[0]!.shape] as ObjectShape).calls[0]!.returns]!;

  expect(contentsAt(facts, (promise as { arguments: number[] }).arguments[0]!)).toEqual(['id', 'title', 'tags', null]);
});

test.each([
  ['node-gyp', { 'package.json': '{}', 'binding.gyp': '{}' }, true],
  ['napi-rs', { 'package.json': '{ "napi": {} }' }, true],
  ['neither', { 'package.json': '{}' }, false],
])('a mocked package that is built by %s is kept from loading in every test, if it is native', (_, files, expected) => {
  const { isMockedAtLoad } = analyseFiles({
    'main.js': `import { hash } from 'bcrypt';
      export const protect = (password) => hash(password, 10);
      export const isLong = (password) => password.length > 8;`,
    ...Object.fromEntries(Object.entries(files).map(([name, text]) => [`node_modules/bcrypt/${name}`, text])),
  });
  expect(isMockedAtLoad).toBe(expected);
});
