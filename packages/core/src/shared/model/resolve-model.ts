import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { parseEnv } from 'node:util';
import {
  baseUrlSchema,
  modelSchema,
  modelSettingsOf,
  type ModelOptions,
  type ModelSettings,
} from '../config/model-schema.ts';
import { TestwrightError } from '../errors.ts';
import { workspaceRootOf } from '../paths.ts';
import type { Credential } from './credential.ts';
import { isHosted } from './endpoint.ts';

export interface ResolvedModel extends Omit<ModelSettings, 'apiKey' | 'apiKeyEnv'> {
  baseUrl: string;
  name: string;
  credential: Credential;
}

type Variables = Readonly<Record<string, string | undefined>>;

interface Layer {
  baseUrl: string | undefined;
  name: string | undefined;
  credential: Credential | undefined;
}

/**
 * Lays the environment over the project's `.env`, that over the workspace's, and all over the config file.
 * Returns `undefined` when none of them names a server or a model.
 */
export function resolveModel(
  options: ModelOptions | undefined,
  root: string,
  env: Variables = process.env,
): ResolvedModel | undefined {
  const { apiKey, apiKeyEnv, ...settings } = modelSchema.parse(options ?? {});
  const dotEnvs = dotEnvsOf(root);
  const fileCredential =
    apiKeyEnv === undefined
      ? keyFrom('model.apiKey', apiKey)
      : (keyFrom(apiKeyEnv, env[apiKeyEnv]) ??
        keyFrom(`${apiKeyEnv} in .env`, dotEnvs.map((dotEnv) => dotEnv[apiKeyEnv]).findLast(filled)) ?? {
          kind: 'unset',
          variable: apiKeyEnv,
        });

  const layers = [...dotEnvs.map((dotEnv) => layerFrom(dotEnv, ' in .env')), layerFrom(env, '')];
  const { baseUrl, name, credential } = layers.reduce(overlay, {
    baseUrl: settings.baseUrl,
    name: settings.name,
    credential: fileCredential,
  });

  if (baseUrl === undefined && name === undefined) return undefined;
  if (baseUrl === undefined) {
    throw new TestwrightError('BAD_CONFIG', `No server is set for ${name}. Set model.baseUrl or TESTWRIGHT_BASE_URL.`);
  }
  if (name === undefined) {
    throw new TestwrightError('BAD_CONFIG', `No model is named for ${baseUrl}. Set model.name or TESTWRIGHT_MODEL.`);
  }
  return {
    ...modelSettingsOf(settings, isHosted(baseUrl) ? 'hosted' : 'local'),
    baseUrl,
    name,
    credential: credential ?? { kind: 'none' },
    azureApiVersion: abandonedOrigin(settings.baseUrl, baseUrl) ? undefined : settings.azureApiVersion,
  };
}

/** The values of every place that may hold a key. */
export function keysIn({ apiKey, apiKeyEnv }: ModelOptions = {}, root: string, env: Variables = process.env): string[] {
  const names = ['TESTWRIGHT_API_KEY', ...(apiKeyEnv === undefined ? [] : [apiKeyEnv])];
  const values = [env, ...dotEnvsOf(root)].flatMap((variables) => names.map((name) => variables[name]));
  return [apiKey, ...values].flatMap((value) => filled(value) ?? []);
}

function overlay(lower: Layer, upper: Layer): Layer {
  const abandoned = abandonedOrigin(lower.baseUrl, upper.baseUrl);
  return {
    baseUrl: upper.baseUrl ?? lower.baseUrl,
    name: upper.name ?? lower.name,
    credential: upper.credential ?? (abandoned ? withhold(lower.credential, abandoned) : lower.credential),
  };
}

/** Scheme and port count too: another port is another program, and plain HTTP exposes the key. */
function abandonedOrigin(before: string | undefined, after: string | undefined): string | undefined {
  if (before === undefined || after === undefined) return undefined;
  const { origin } = new URL(before);
  return origin === new URL(after).origin ? undefined : origin;
}

function withhold(credential: Credential | undefined, setFor: string): Credential | undefined {
  if (credential?.kind === 'key') return { kind: 'withheld', source: credential.source, setFor };
  return credential?.kind === 'withheld' ? credential : undefined;
}

function layerFrom(variables: Variables, place: string): Layer {
  const baseUrl = baseUrlSchema.optional().safeParse(filled(variables.TESTWRIGHT_BASE_URL));
  if (!baseUrl.success) {
    throw new TestwrightError('BAD_CONFIG', `TESTWRIGHT_BASE_URL${place} ${baseUrl.error.issues[0]?.message}.`);
  }
  return {
    baseUrl: baseUrl.data,
    name: filled(variables.TESTWRIGHT_MODEL),
    credential: keyFrom(`TESTWRIGHT_API_KEY${place}`, variables.TESTWRIGHT_API_KEY),
  };
}

function keyFrom(source: string, value: string | undefined): Credential | undefined {
  const key = filled(value);
  return key === undefined ? undefined : { kind: 'key', source, reveal: () => key };
}

/** CI systems pass a missing secret as an empty string. */
function filled(value: string | undefined): string | undefined {
  return value?.trim() || undefined;
}

/** The workspace's, then the project's. */
function dotEnvsOf(root: string): Variables[] {
  return [...new Set([workspaceRootOf(root), root])].map(readDotEnv);
}

function readDotEnv(root: string): Variables {
  const path = join(root, '.env');
  // Python users often give a virtual environment this name.
  return statSync(path, { throwIfNoEntry: false })?.isFile() ? parseEnv(readFileSync(path, 'utf8')) : {};
}
