import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { inspect } from 'node:util';
import { describe, expect, onTestFinished, test } from 'vitest';
import { z } from 'zod';
import { presets } from '../../client/model/presets.ts';
import { modelSchema, type ModelOptions } from '../config/model-schema.ts';
import { resolveModel } from './resolve-model.ts';

const hosted = { baseUrl: 'https://hosted.example/v1', name: 'big' };
const elsewhere = 'https://other.example/v1';

function project(dotEnv?: string) {
  const root = mkdtempSync(join(tmpdir(), 'testwright-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  if (dotEnv !== undefined) writeFileSync(join(root, '.env'), dotEnv);
  return root;
}

function keyOf(options: ModelOptions, env: Record<string, string>, dotEnv?: string) {
  const credential = resolveModel(options, project(dotEnv), env)?.credential;
  return credential?.kind === 'key' ? credential.reveal() : credential;
}

describe('the schema', () => {
  test.each([
    [{ apiKey: 'a', apiKeyEnv: 'B' }, 'together with apiKeyEnv'],
    [{ apiKeyEnv: 'sk-pasted-key' }, 'not the key itself'],
    [{ baseUrl: 'localhost:11434' }, 'http://'],
    [{ baseUrl: 'https://me:secret@hosted.example' }, 'credentials'],
    [{ baseUrl: 'https://hosted.example/v1?key=secret' }, 'query'],
    [{ replyTokens: 4096, contextTokens: 4096 }, 'less than contextTokens'],
    [{ temprature: 1 }, 'temprature'],
  ])('rejects %j', (options, message) => {
    expect(() => modelSchema.parse(options)).toThrow(message);
  });

  test('describes every setting in its JSON Schema', () => {
    const { properties } = z.toJSONSchema(modelSchema, { io: 'input' });
    for (const name of Object.keys(modelSchema.shape)) expect(properties).toHaveProperty([name, 'description']);
  });

  test.each(presets)('accepts the $label preset', ({ options }) => {
    expect(modelSchema.parse(options)).toMatchObject(options);
  });
});

describe('layers', () => {
  test('a key alone configures no model', () => {
    expect(resolveModel(undefined, project(), { TESTWRIGHT_API_KEY: 'a', OPENAI_API_KEY: 'b' })).toBeUndefined();
  });

  test('the environment beats .env, which beats the file', () => {
    const root = project(`TESTWRIGHT_MODEL=middle\nTESTWRIGHT_BASE_URL="${elsewhere}"`);
    const model = resolveModel({ ...hosted, temperature: 0 }, root, {
      TESTWRIGHT_MODEL: 'top',
      TESTWRIGHT_BASE_URL: '',
    });
    expect(model).toMatchObject({ name: 'top', baseUrl: elsewhere, temperature: 0 });
  });

  test.each([
    ['https://hosted.example/v1', {}, 32_768, 8192],
    ['http://192.168.1.5:11434', {}, 4096, 1024],
    ['https://localhost:8000', { contextTokens: 16_000 }, 16_000, 4000],
    ['http://localhost:8000', { replyTokens: 5000 }, 10_000, 5000],
  ])('%s with %j gets a window of %i', (TESTWRIGHT_BASE_URL, options, contextTokens, replyTokens) => {
    const model = resolveModel(options, project(), { TESTWRIGHT_BASE_URL, TESTWRIGHT_MODEL: 'big' });
    expect(model).toMatchObject({ contextTokens, replyTokens });
  });

  test('a folder named .env is ignored', () => {
    const root = project();
    mkdirSync(join(root, '.env'));
    expect(resolveModel(hosted, root, {})).toMatchObject(hosted);
  });

  test.each([
    [{ TESTWRIGHT_MODEL: 'big' }, 'Set model.baseUrl'],
    [{ TESTWRIGHT_BASE_URL: elsewhere }, 'Set model.name'],
    [{ TESTWRIGHT_BASE_URL: 'nonsense' }, 'TESTWRIGHT_BASE_URL must be an http'],
  ])('%j is a config error', (env, message) => {
    expect(() => resolveModel(undefined, project(), env)).toThrow(message);
  });
});

describe('the key', () => {
  const named = { ...hosted, apiKeyEnv: 'MY_KEY' };

  test('comes from the named variable, then from .env', () => {
    expect(keyOf(named, { MY_KEY: 'shell' }, 'MY_KEY=file')).toBe('shell');
    expect(keyOf(named, { MY_KEY: '' }, 'MY_KEY=file')).toBe('file');
    expect(keyOf(named, {})).toEqual({ kind: 'unset', variable: 'MY_KEY' });
  });

  test.each([elsewhere, 'http://hosted.example/v1', 'https://hosted.example:8443/v1'])(
    'of the file is withheld when the environment points at %s',
    (url) => {
      const withheld = { kind: 'withheld', source: 'MY_KEY', setFor: 'https://hosted.example' };
      expect(keyOf(named, { MY_KEY: 'secret', TESTWRIGHT_BASE_URL: url })).toEqual(withheld);
      expect(keyOf(named, { MY_KEY: 'secret' }, `TESTWRIGHT_BASE_URL=${url}`)).toEqual(withheld);
    },
  );

  test('of .env is withheld when the environment points elsewhere', () => {
    const key = keyOf(hosted, { TESTWRIGHT_BASE_URL: elsewhere }, 'TESTWRIGHT_API_KEY=secret');
    expect(key).toMatchObject({ kind: 'withheld', source: 'TESTWRIGHT_API_KEY in .env' });
  });

  test('stays when only the path changes', () => {
    expect(keyOf(named, { MY_KEY: 'secret', TESTWRIGHT_BASE_URL: 'https://hosted.example/v2' })).toBe('secret');
  });

  test('set beside the new address is used', () => {
    expect(keyOf(named, { MY_KEY: 'old', TESTWRIGHT_BASE_URL: elsewhere, TESTWRIGHT_API_KEY: 'new' })).toBe('new');
  });

  test("and Azure's version are not demanded of another host", () => {
    const model = resolveModel({ ...named, azureApiVersion: '1' }, project(), { TESTWRIGHT_BASE_URL: elsewhere });
    expect(model).toMatchObject({ credential: { kind: 'none' }, azureApiVersion: undefined });
  });

  test('does not show when the settings are printed', () => {
    const model = resolveModel({ ...hosted, apiKey: 'secret' }, project(), {});
    expect(JSON.stringify(model) + inspect(model)).not.toContain('secret');
  });
});

test("a workspace's .env lies below the project's, and its key stays with its own server", () => {
  const workspace = project(
    `TESTWRIGHT_BASE_URL=${hosted.baseUrl}\nTESTWRIGHT_MODEL=big\nTESTWRIGHT_API_KEY=shared-key`,
  );
  const root = join(workspace, 'app');
  writeFileSync(join(workspace, 'nx.json'), '{}');
  mkdirSync(root);
  expect(resolveModel({}, root, {})).toMatchObject({ ...hosted, credential: { kind: 'key' } });
  writeFileSync(join(root, '.env'), `TESTWRIGHT_BASE_URL=${elsewhere}`);
  expect(resolveModel({}, root, {})).toMatchObject({ baseUrl: elsewhere, credential: { kind: 'withheld' } });
});
