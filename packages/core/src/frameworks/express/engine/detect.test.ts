import { describe, expect, test } from 'vitest';
import { analyseFiles, contentsAt } from '../../../engine/analysis/test-support.ts';
import type { FileFacts } from '../../../shared/facts.ts';
import { adapter } from './adapter.ts';

const IMPORT = "import express, { Router } from 'express';\n";

function factsOf(text: string, others: Record<string, string> = {}): FileFacts {
  return analyseFiles({ 'api.ts': IMPORT + text, ...others }, [adapter]).facts;
}

function offered(facts: FileFacts, ...path: string[]): unknown[] {
  return contentsAt(facts, facts.subjects.at(-1)!.drive!.scenario, ...path);
}

describe('subjects', () => {
  test('routers and apps are driven, ready-made or from a factory', () => {
    const { subjects } = factsOf(`
      export const app = express();
      export const router = express.Router();
      router.get('/', () => {});
      export const chained = Router().use(express.json()).get('/', () => {});
      export function createApp(key: string) { const made = express(); return made; }
      export const parser = () => express.json();`);
    expect(subjects.map(({ titles, drive }) => [titles.join('.'), drive?.kind, drive?.parameters])).toEqual([
      ['parser', undefined, undefined],
      ['app', 'app', undefined],
      ['router.GET /', 'router', undefined],
      ['chained.GET /', 'router', undefined],
      ['createApp', 'app', ['key']],
    ]);
  });

  test('a router is found in CommonJS', () => {
    const text = "const router = require('express').Router();\nrouter.get('/', () => {});\nmodule.exports = router;";
    expect(analyseFiles({ 'api.js': text }, [adapter]).facts.subjects).toMatchObject([{ drive: { kind: 'router' } }]);
  });

  test("another package's Router is not Express's", () => {
    const text = "import { Router } from 'itty-router';\nexport const make = () => Router();";
    const { subjects } = analyseFiles({ 'api.ts': text }, [adapter]).facts;
    expect(subjects.map(({ titles, drive }) => [titles, drive])).toEqual([[['make'], undefined]]);
  });

  test('middleware is called with its own parameters, not those of its declared type', () => {
    const facts = factsOf(`
      type Handler = (request: object, response: object, next: () => void) => void;
      export const ping: Handler = (req, res) => {};
      export const allow = (role: string): Handler => (_req, res) => {};`);
    const [ping, allow] = facts.subjects;
    expect(ping).toMatchObject({ signatures: [{ parameters: [{ name: 'req' }, { name: 'res' }] }] });
    expect(facts.shapes[allow!.signatures[0]!.returns]).toMatchObject({
      calls: [{ parameters: [{ name: '_req' }, { name: 'res' }] }],
    });
  });
});

describe('scenarios', () => {
  const titlesOf = ({ subjects }: FileFacts): string[] => subjects.map(({ titles }) => titles.join(' '));

  test('each route of the file is a subject, and those that it mounts are one', () => {
    const facts = factsOf(
      `import { books } from './books';
      const HEALTH = '/health';
      export const app = express();
      app.get('env');
      app.all(HEALTH, () => {});
      [{ path: '/books/', router: books }].forEach((each) => app.use(each.path, each.router));`,
      {
        'books.ts': `${IMPORT}export const books = Router();
          books.route('/:isbn').get(() => {}).delete(() => {});`,
      },
    );
    expect(titlesOf(facts)).toEqual(['app GET /health', 'app']);
    expect(offered(facts, 'request', 'route')).toEqual([
      'GET /books/:isbn',
      'DELETE /books/:isbn',
      'GET /no/such/route',
    ]);
    expect(offered(facts, 'request', 'params')).toEqual(['isbn']);
    expect(offered(facts, 'earlier', 'route')).toEqual(['DELETE /books/:isbn']);
  });

  test('a request has what its handlers and their middleware read', () => {
    const facts = factsOf(`
      const guarded = (handler) => handler;
      export const router = Router();
      router.use((req, res, next) => (req.get('x-key') ? next() : res.end()));
      router.put('/', guarded((req, res) => res.json([req.query.page, req.body.title, req.user.id])));`);
    expect(offered(facts, 'request', 'headers')).toEqual(['x-key']);
    expect(offered(facts, 'request', 'query')).toEqual(['page']);
    expect(offered(facts, 'request', 'body')).toEqual(['title']);
    expect(offered(facts, 'given', 'request', 'user')).toEqual(['id']);
  });

  test('a request has what the schema of its validation asks for', () => {
    const facts = factsOf(`
      import Joi from 'joi';
      const validate = (schema) => (req, res, next) => next();
      const signUp = { body: Joi.object().keys({ email: Joi.string().required(), role: Joi.valid('user', 'admin') }) };
      export const router = Router().post('/', validate(signUp), (req, res) => res.end());`);
    expect(offered(facts, 'request', 'body')).toEqual(['email', 'role']);
    expect(offered(facts, 'request', 'body', 'role')).toEqual(['user', 'admin']);
  });

  test('middleware that checks a token is replaced, and other middleware stays', () => {
    const { mockTargets } = factsOf(
      `import { signedIn } from './auth';
      import { timed } from './timed';
      export const router = Router().get('/', timed, signedIn('admin'), (req, res) => res.end());`,
      {
        'auth.ts':
          "import jwt from 'jsonwebtoken';\nexport const signedIn = (role) => (req, res, next) => next(jwt.verify(role));",
        'timed.ts': 'export const timed = (req, res, next) => next();',
      },
    );
    expect(mockTargets).toMatchObject([
      {
        module: { specifier: expect.stringMatching(/auth\.ts$/), needsOriginal: false },
        path: ['signedIn'],
        inert: expect.stringMatching(/^\(\) => .* next\(\)$/),
      },
    ]);
  });

  test('a write that goes to an injected dependency is not sent as an earlier request', () => {
    const facts = factsOf(`
      export const notes = (store: { add(): Promise<void> }) =>
        Router().post('/', async (req, res) => res.json(await store.add()));`);
    expect(offered(facts)).toEqual(['args', 'given', 'request']);
  });
});
