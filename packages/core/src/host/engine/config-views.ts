// A config can put a value from `.env` or the shell anywhere, in any encoding. So it is loaded again without them.
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { TestProject, Vitest } from 'vitest/node';
import { isEnvFile, standInOfVariable, variablesOf } from '../../shared/env-files.ts';
import { slash } from '../../shared/paths.ts';
import { isSecret, type Variant } from '../../shared/stand-ins.ts';
import type { View } from '../../shared/views.ts';

/** What Node and the tools that a config starts need on any machine. */
const BASIC_VARIABLE =
  /^(PATH|PATHEXT|ComSpec|SystemRoot|HOME|USERPROFILE|(LOCAL)?APPDATA|TMPDIR|TEMP|TMP|NODE_\w+|TEST|VITEST\w*|NX_\w+|TESTWRIGHT)$/i;

type Variables = Record<string, string | undefined>;
type Load = () => Promise<Vitest>;

export interface ConfigViews {
  real: Vitest;
  /** Only where the config takes something from outside. */
  others?: Record<Exclude<View, 'real'>, Vitest>;
  /** Every variable of the `.env` files that the config read. */
  envFileVariables: [string, string][];
  /** The files outside packages that the config read as it ran. */
  readFiles: string[];
}

export async function loadViews(load: Load): Promise<ConfigViews> {
  const envFileVariables: [string, string][] = [];
  const readFiles: string[] = [];
  const shell = { ...process.env };
  const real = await withEnvFiles(
    load,
    (content) => (envFileVariables.push(...variablesOf(content)), content),
    readFiles,
  );
  if (envFileVariables.length === 0 && !readsVariables(real)) return { real, envFileVariables, readFiles };

  // Vitest's workers inherit what dotenv put in the environment. Ours are given only `test.env`.
  const inherited = envFileVariables.filter(([name]) => process.env[name] !== undefined);
  for (const { config } of real.projects)
    config.env = { ...Object.fromEntries(inherited.map(([name]) => [name, process.env[name]!])), ...config.env };

  // A module such as dotenv/config runs once, so what it set is handed to the later loads.
  const isFromFile = (name: string, value: string): boolean =>
    envFileVariables.some(([known]) => known === name) || shell[name] !== value;
  const loadWithStandIns = (variant: Variant): Promise<Vitest | undefined> =>
    loadWith(
      load,
      (name, value) =>
        !BASIC_VARIABLE.test(name) && (isFromFile(name, value) || isSecret(name, value))
          ? standInOfVariable(name, value, variant)
          : value,
      (content) =>
        Buffer.from(
          variablesOf(content)
            .map(([name, value]) => `${name}=\`${standInOfVariable(name, value, variant)}\`\n`)
            .join(''),
        ),
    );
  const bare = await loadWith(
    load,
    (name, value) => (BASIC_VARIABLE.test(name) ? value : undefined),
    () => Buffer.alloc(0),
  );
  if (bare && valuesOf(bare) === valuesOf(real)) {
    await bare.close();
    return { real, envFileVariables, readFiles };
  }
  // A config that checks its variables may refuse to load without them, or with stand-ins.
  const clone = bare ?? (await loadWithStandIns(1));
  const standIn = (await loadWithStandIns(0)) ?? clone;
  return { real, envFileVariables, readFiles, others: standIn && clone && { standIn, clone } };
}

/** `project` as its config loads in `view`. */
export function projectIn({ real, others }: ConfigViews, project: TestProject, view: View): TestProject {
  if (!others || view === 'real') return project;
  const { projects } = others[view];
  const byPlace = projects.length === real.projects.length ? projects[real.projects.indexOf(project)] : undefined;
  return byPlace ?? projects.find(({ name }) => name === project.name) ?? others[view].getRootProject();
}

/** The names in `test.env` and `import.meta.env` whose values come from `.env` files or the shell. */
export function outsideEnvOf(views: ConfigViews, project: TestProject): string[] {
  const inClone: Variables = projectIn(views, project, 'clone').serializedConfig.env;
  const inFiles = (name: string, value: unknown): boolean =>
    !views.others && views.envFileVariables.some((each) => each[0] === name && each[1] === value && isSecret(...each));
  return Object.entries(project.serializedConfig.env).flatMap(([name, value]) =>
    inClone[name] !== value || inFiles(name, value) ? [name] : [],
  );
}

function readsVariables(vitest: Vitest): boolean {
  return (
    Object.keys(process.env).some((name) => name.startsWith('VITE_')) ||
    [vitest, ...vitest.projects]
      .flatMap(({ vite }) => vite.config.configFileDependencies.map((path) => resolve(vitest.config.root, path)))
      .some((path) => /process\.env(?!\.CI\b)|loadEnv|node:process|['"]process['"]/.test(fs.readFileSync(path, 'utf8')))
  );
}

function valuesOf({ projects }: Vitest): string {
  return JSON.stringify(
    projects.map(({ serializedConfig: { env, defines }, config, vite }) => [
      env,
      defines,
      config.provide,
      vite.config.define,
    ]),
  );
}

/** Undefined if the config does not load that way. */
async function loadWith(
  load: Load,
  variable: (name: string, value: string) => string | undefined,
  envFile: (content: Buffer) => Buffer,
): Promise<Vitest | undefined> {
  const given = { ...process.env };
  setVariables(Object.fromEntries(Object.entries(given).map(([name, value]) => [name, variable(name, value!)])));
  try {
    return await withEnvFiles(load, envFile);
  } catch {
    return undefined;
  } finally {
    setVariables(given);
  }
}

function setVariables(variables: Variables): void {
  for (const name of Object.keys(process.env)) delete process.env[name];
  for (const [name, value] of Object.entries(variables)) if (value !== undefined) process.env[name] = value;
}

/** Loads while every read of a `.env` file goes through `change`. Other files that are read are added to `others`. */
async function withEnvFiles(load: Load, change: (content: Buffer) => Buffer, others: string[] = []): Promise<Vitest> {
  const { readFileSync, promises } = fs;
  const { readFile } = promises;
  const { loadEnvFile } = process;
  const changed = (path: unknown, content: string | Buffer): string | Buffer => {
    const file = slash(resolve(path instanceof URL ? fileURLToPath(path) : String(path)));
    if (isEnvFile(file)) return typeof content === 'string' ? change(Buffer.from(content)).toString() : change(content);
    if (!file.includes('/node_modules/')) others.push(file);
    return content;
  };
  fs.readFileSync = ((path: string, options: never) => changed(path, readFileSync(path, options))) as never;
  promises.readFile = (async (path: string, options: never) => changed(path, await readFile(path, options))) as never;
  process.loadEnvFile = (path = '.env') => {
    for (const [name, value] of variablesOf(change(readFileSync(path)))) process.env[name] ??= value;
  };
  syncBuiltinESMExports();
  try {
    return await load();
  } finally {
    Object.assign(fs, { readFileSync });
    Object.assign(promises, { readFile });
    Object.assign(process, { loadEnvFile });
    syncBuiltinESMExports();
  }
}
