import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import type { GenerateReport } from '@testwright/core';
import { fileOf } from '../core/reports.ts';
import { inlineProject } from '../support/project.ts';

const SECRETS = {
  webhook: 'T0MADE/B0UP/madeUpWebhook123',
  apiKey: 'made_up_env_key_0123456789',
  password: 'madeUpDbPwd12345',
  shell: 'made-up-in-the-shell-77',
  ignoredKey: 'made-up-payment-key-0123456789',
  ignoredJson: 'made up in a JSON file',
  inline: 'made-up-inline-jwt-0123456789',
  configured: 'a made-up licence text',
  rotated: 'made-up-again-jwt-9876543210',
  inherited: 'made-up-inherited-0123456789',
  required: 'made-up-required-0123456789',
};
const env = { DEPLOY_TOKEN: SECRETS.shell };

const project = inlineProject({
  '.gitignore': 'node_modules\n.env\n*.local.*\nreports\n',
  'node_modules/.keep': '',
  '.env': `WEBHOOK=https://hooks.example.test/${SECRETS.webhook}\nAPI_KEY=${SECRETS.apiKey}\nDB_PWD=${SECRETS.password}\n`,
  'config/.env': `QUEUE=${SECRETS.inherited}\n`,
  'licence.local.json': JSON.stringify({ text: SECRETS.configured }),
  'vitest.config.js': `
    import { readFileSync } from 'node:fs';
    import { loadEnv } from 'vite';
    export default ({ mode }) => {
      const env = loadEnv(mode, process.cwd(), '');
      const define = { __API_KEY__: JSON.stringify(env.API_KEY), __DEPLOY__: JSON.stringify(btoa(process.env.DEPLOY_TOKEN)) };
      try { define.__LICENCE__ = JSON.stringify(JSON.parse(readFileSync('licence.local.json')).text); } catch {}
      try { process.loadEnvFile('config/.env'); } catch {}
      return { define, test: { env } };
    };`,
  'src/defined.js': `
    export const basicAuth = (user) => 'Basic ' + btoa(user + ':' + __API_KEY__);
    export const bearer = () => 'Bearer ' + __API_KEY__;
    export const deployHeader = () => 'Basic ' + __DEPLOY__;
    export const hasKey = () => Boolean(__API_KEY__);
    export const licence = () => [...__LICENCE__].reverse().join('');
    export const double = (count) => count * 2;`,
  'src/config.js': 'export const config = { webhook: process.env.WEBHOOK, pwd: process.env.DB_PWD };',
  'src/use.js': `
    import { config } from './config.js';
    export const webhook = (channel) => encodeURIComponent(config.webhook) + '?channel=' + channel;
    export const dsn = (user) => user + ':' + config.pwd;`,
  'src/keys.local.js': `export const PAYMENT = '${SECRETS.ignoredKey}';`,
  'src/maps.local.json': JSON.stringify({ id: SECRETS.ignoredJson }),
  'src/auth.js': `
    import { PAYMENT } from './keys.local.js';
    import maps from './maps.local.json';
    export const headers = () => ({ Authorization: 'Bearer ' + PAYMENT });
    export const mapsUrl = (place) => '/?q=' + place + '&id=' + maps.id;`,
  'src/inline.ts': `
    const JWT_SECRET = '${SECRETS.inline}';
    export const isAdmin = (token: string): boolean => token === JWT_SECRET;
    export const settings = () => ({ secret: JWT_SECRET }) as const;
    export const reversed = (): string => [...JWT_SECRET].reverse().join('');
    export const login = (user: string, password: string): boolean => user === 'admin' && password === 'admin';
    export const triple = (count: number): number => count * 3;`,
  'src/constants.cjs': `exports.API_SECRET = '${SECRETS.required}';`,
  'src/legacy.cjs': `
    const { API_SECRET } = require('./constants.cjs');
    exports.hex = () => Buffer.from(API_SECRET).toString('hex').toUpperCase();
    exports.half = (count) => count / 2;`,
  'src/own.test.js': `
    import { expect, test } from 'vitest';
    import { mapsUrl } from './auth.js';
    import { bearer } from './defined.js';
    import { isAdmin } from './inline.ts';
    import { dsn } from './use.js';
    test('admin', () => { expect(isAdmin('${SECRETS.inline}')).toBe(true); });
    test('maps', () => { expect(mapsUrl('a')).toContain('JSON file'); });
    test('bearer', () => { expect(bearer()).toMatch(/^Bearer made_up/); });
    test('dsn', () => { expect(dsn('me')).toMatch(/Pwd/); });
    test('inherits', () => { expect(process.env.QUEUE).toMatch(/inherited/); });
    test('wrong', () => { expect(bearer.name && btoa(__API_KEY__)).toBe('other'); });`,
});

let report: GenerateReport;
const outputs: Record<string, string> = {};

function textsIn(folder: string): [string, string][] {
  return readdirSync(project.path(folder), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => [name, readFileSync(join(parentPath, name), 'utf8')]);
}

function formsOf(secret: string): string[] {
  const start = secret.slice(0, 15);
  const hex = Buffer.from(start).toString('hex');
  const inBase64 = [0, 1, 2].map((skipped) => btoa(secret.slice(skipped, skipped + 12)));
  return [start, encodeURIComponent(start), hex, hex.toUpperCase(), [...start].reverse().join(''), ...inBase64];
}

function leaksIn(texts: [string, string][]): string[] {
  const forms = Object.values(SECRETS).flatMap(formsOf);
  return texts.flatMap(([name, text]) => forms.filter((form) => text.includes(form)).map((form) => `${name}: ${form}`));
}

beforeAll(async () => {
  project.write('testwright.config.json', '{ "effort": 0.2 }');
  outputs.prompts = (
    await project.testwright(['generate', '--prompt-only', 'src/inline.ts', 'src/defined.js'], { env })
  ).stdout;
  report = await project.generate(['--report', 'reports/generate.html'], { env });
  outputs.generate = JSON.stringify(report);
  const scored = await project.testwright(['score', '--verbose', '--report', 'reports/score.json'], { env });
  outputs.score = scored.stdout + scored.stderr;
});

test('no secret reaches a test, a prompt, the cache or a report, in any encoding', () => {
  const tests = textsIn('src').filter(([name]) => name.includes('.gen.test.'));
  const [reports, cache] = [textsIn('reports'), textsIn('node_modules/.cache/testwright')];
  expect(outputs.prompts).toContain('JWT_SECRET');
  expect(outputs.prompts).toContain('Secrets in the code are stand-ins');
  expect(reports.map(([, text]) => text.includes("JWT_SECRET = '****"))).toEqual([true, true]);
  expect(cache).not.toEqual([]);
  expect(leaksIn([...tests, ...reports, ...cache, ...Object.entries(outputs)])).toEqual([]);
});

test('what does not depend on a secret is tested', () => {
  expect(report.files.flatMap(({ tests }) => tests.map(({ subject }) => subject))).toEqual(
    expect.arrayContaining(['double', 'triple', 'legacy.half', 'isAdmin']),
  );
});

test('a title does not quote a stand-in', () => {
  const quoted = project.read('src/inline.gen.test.ts').matchAll(/password is (?:not )?"(.*?)"/g);
  // This is the sample for any password, whatever the source holds.
  expect([...quoted].map(([, text]) => text).filter((text) => text !== 'Example-pass-1!')).toEqual([]);
  expect(project.read('src/inline.gen.test.ts')).toContain('password is not the secret');
});

test("the user's tests run with the real values", () => {
  expect([...new Set(report.files.flatMap(({ ignoredTests }) => ignoredTests.map(({ name }) => name)))]).toEqual([
    'wrong',
  ]);
});

test('a source that needs a git-ignored module gets a reason and a next step', () => {
  expect(fileOf(report, 'src/auth.js').problem).toEqual({
    code: 'NEEDS_IGNORED_FILE',
    reason: expect.stringContaining('src/keys.local.js'),
    next: expect.stringContaining('process.env'),
  });
});

test('catch compares and quotes the code without its secrets', async () => {
  await project.commit();
  const before = project.read('src/inline.ts');
  project.write('src/inline.ts', before.replace('.reverse()', '').replace(SECRETS.inline, SECRETS.rotated));
  const caught = await project.report(['catch', '--threshold', 'low', '--report', 'reports/catch.html'], { env });
  project.write('src/inline.ts', before);
  expect(caught.catches).toContainEqual(expect.objectContaining({ subject: 'reversed' }));
  expect(leaksIn([['catch', JSON.stringify(caught)], ...textsIn('reports')])).toEqual([]);
});

test('the tests are green with the real values, and in a fresh clone with other values', async () => {
  const green = { code: 0, passed: report.testsWritten };
  expect(await project.vitest(['.gen.'], { env })).toMatchObject(green);
  for (const name of ['.env', 'config/.env', 'licence.local.json', 'src/keys.local.js', 'src/maps.local.json'])
    rmSync(project.path(name));
  for (const name of ['src/inline.ts', 'src/constants.cjs'])
    project.edit(name, (text) => text.replace('made-up', 'rotated'));
  expect(await project.vitest(['.gen.'])).toMatchObject(green);
});
