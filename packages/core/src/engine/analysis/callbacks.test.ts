import { runInThisContext } from 'node:vm';
import { expect, test } from 'vitest';
import type { Subject } from '../../shared/facts.ts';
import type { ExprOf } from '../../shared/program.ts';
import type { ModuleMocking } from '../seams/test-runner.ts';
import { analyseFiles, contentsAt } from './test-support.ts';

const KIT = { 'node_modules/kit/package.json': '{}', 'node_modules/kit/index.js': '' };
const factsOf = (text: string, moduleMocking?: ModuleMocking) =>
  analyseFiles({ 'main.js': text, ...KIT }, [], { moduleMocking }).facts;
const namesOf = (subjects: Subject[]): string[] => subjects.map(({ titles }) => titles.join(' > '));

test('what a plugin attaches to its host is taken from a stand-in, and called with a `this`', () => {
  const plugin = `function plugin(schema) {
    schema.statics.total = function (filter) { return this.count(filter); };
    schema.pre('find', () => schema.options);
    schema.pre('save', (next) => next());
  }`;
  const facts = factsOf(`export ${plugin}`);
  const [, total, save] = facts.subjects as [Subject, Subject, Subject];
  const taken = (source: unknown): string =>
    String(runInThisContext(`(${(source as ExprOf<'snippet'>).run})(${plugin})`));

  expect(namesOf(facts.subjects)).toEqual(['plugin', 'plugin > statics.total', 'plugin > pre save']);
  expect(taken(total.target!.items[0])).toContain('this.count');
  expect(contentsAt(facts, total.signatures[0]!.parameters[0]!.shape)).toEqual(['count']);
  expect(taken(save.target)).toBe('(next) => next()');
});

const STRATEGY = `
  import { Strategy, upload, memoize, sorter } from 'kit';
  const verify = (payload, done) => done(null, payload.sub);
  export const strategy = new Strategy({}, verify);
  export const images = upload({ limits: { fileFilter: (req, file, cb) => cb(null, file.size > 0) } });
  export const cached = memoize((req) => req.url);
  export const byName = sorter({ compare: (a, b) => a.name > b.name });`;

test("a server's callback is taken from the mock of the package that gets it", () => {
  const { subjects, mockTargets } = factsOf(STRATEGY);

  expect(subjects.flatMap(({ target }) => target?.declaration ?? [])).toEqual([
    'const verify = strategyMock.mock.calls[0][1];',
    'const fileFilter = uploadMock.mock.calls[0][0].limits.fileFilter;',
  ]);
  expect(mockTargets.map(({ path, receives }) => `${path.join()} ${receives}`)).toEqual([
    'Strategy class',
    'upload function',
  ]);
});

test('a runner with no module mocks leaves the package real', () => {
  expect(factsOf(STRATEGY, 'none').mockTargets).toEqual([]);
});

test.each([
  ['export const settings = { port: Number(process.env.PORT) };', 'reload'],
  ['export const settings = { port: 80 };', 'import'],
  ['export const port = Number(process.env.PORT);', 'import'],
  ['export const client = { url: process.env.URL, open() {} };', 'get'],
])('%s is reached by: %s', (text, kind) => {
  expect(factsOf(text).subjects.map(({ target }) => target?.kind)).toEqual([kind]);
});

test('a parameter that takes a schema gets a real one', () => {
  const { subjects, shapes } = factsOf(`
    import Joi from 'joi';
    export const validate = (schema) => (req) => Joi.compile(schema.body).validate(req.body);`);

  expect(shapes[subjects[0]!.signatures[0]!.parameters[0]!.shape]).toMatchObject({
    print: '{ body: $0.object({ id: $0.number().required(), name: $0.string().required() }) }',
  });
});

test("a function among a package's options is called, though their type is the package's", () => {
  const { subjects } = analyseFiles({
    'main.ts': `
      import type { Options } from 'kit';
      export const options: Options = { describe: (count: number) => \`\${count} errors\` };`,
    'node_modules/kit/package.json': '{}',
    'node_modules/kit/index.d.ts': 'export interface Options { describe?(count: number): string }',
  }).facts;

  expect(subjects).toMatchObject([{ titles: ['options', 'describe'], target: { print: '$0?.' } }]);
});

test('a call that takes callbacks is recorded, though it makes a client', () => {
  const { subjects, mockTargets } = factsOf(`
    import upload from 'kit';
    function fileFilter(req, file, cb) { cb(null, file.size > 0); }
    const uploader = upload({ fileFilter });
    export const single = uploader.single('image');`);

  expect(namesOf(subjects)).toContain('uploader > fileFilter');
  expect(mockTargets.map(({ path, receives }) => [path.join('.'), receives])).toEqual([
    ['default', 'function'],
    ['default.().single', undefined],
  ]);
});
