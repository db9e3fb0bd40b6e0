// A package loads once in a worker. What it reads then is noted for later test files, which set it before their
// imports, and the proof's worker answers as another machine would.
import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { loadedModules } from '../../../host/worker/modules.ts';
import { packageOf } from '../../../host/worker/package-hooks.ts';
import type { WorkerSetup } from '../../../shared/jobs/protocol.ts';
import {
  ALL_VARIABLES,
  COLOUR_STUBS,
  isPrefix,
  LOCALE,
  OTHER_LOCALES,
  variableOf,
  WORKING_FOLDER,
  type PackageReads,
} from '../../../shared/outside-inputs.ts';
import { probes, runtime } from '../probe.ts';
import { hookRequire } from '../require-hooks.ts';
import { elsewhere } from './location.ts';
import { isCopied, noteForCopying } from './package-copies.ts';
import { readWith } from './reader.ts';
import { isFixed, isListed, isSet, namesIn } from './variables.ts';

const OTHER_NODE = Number.parseInt(process.versions.node) < 24 ? '24.7.2' : '22.19.0';
/** A bundler defines such a name for its own packages, and no shell has it. */
const BUILD_CONSTANT = /^__/;
/** A package that reads more as it loads is a bundle of others, whose variables are set only if they prove to matter. */
const MAX_OWN_VARIABLES = 12;

const readsByPackage = new Map<string, Record<keyof PackageReads, Set<string>>>();
const dependencies = new Map<string, [name: string, folder: string][]>();

export function watchPackageLoads({ machine, hasPackageStubs }: WorkerSetup): void {
  const invented = new Set<string>();
  readWith((input, usual, origin) => {
    const variable = variableOf(input);
    if (!runtime.isLoading || isFixed(variable ?? '') || BUILD_CONSTANT.test(variable ?? '')) return usual;
    const { by, loading, reader } = origin();
    if (by !== 'loading package' || packageOf(loading) === undefined || isCopied(loading)) return usual;
    note(input, loading!, reader!);
    if (machine === 0) return usual;
    if (variable !== undefined) {
      if (invented.has(variable)) return 'true';
      if (isSet(variable)) return usual;
      if (hasPackageStubs) return COLOUR_STUBS.get(input);
      // This worker has colours on, and another value could turn them off again.
      return usual ?? (variable.includes('COLOR') ? undefined : 'true');
    }
    // These are what a test file cannot set for its imports.
    if (input === LOCALE) return OTHER_LOCALES[0];
    if (input === WORKING_FOLDER) return elsewhere(usual as string);
    if (input.endsWith('.isTTY')) return !usual;
    if (input === 'process.version') return `v${OTHER_NODE}`;
    if (input === 'process.versions') return { ...(usual as object), node: OTHER_NODE };
    if (input !== ALL_VARIABLES) return usual;
    const prefixed = namesIn(loading).flatMap((word) => (isPrefix(word) ? `${word}SETTING` : []));
    for (const each of prefixed) invented.add(each);
    return [...new Set([...(usual as string[]), ...prefixed])];
  });
}

function note(input: string, loading: string, reader: string): void {
  const name = packageOf(loading)!;
  const variable = variableOf(input);
  // Copying the variables reads each of them, the worker's own too.
  if (variable !== undefined && isListed(variable) && !namesIn(reader).includes(variable)) return;
  const reads = readsByPackage.get(name) ?? { own: new Set(), indirect: new Set(), varied: new Set() };
  readsByPackage.set(name, reads);
  if (variable !== undefined) reads.indirect.add(input);
  if (variable === undefined || packageOf(reader) === name) reads.own.add(input);
  if (reader === loading && noteForCopying(loading, input)) reads.varied.add(input);
}

/** Call before a collection. The function that it gives says what the packages that sources imported once read. */
export function watchImportedPackages(testFile: string): () => PackageReads {
  const required: [name: string, importer: string][] = [];
  const unhook = hookRequire({
    redirect(specifier, importer) {
      const name = specifier.startsWith('.') ? undefined : packageOf(`node_modules/${specifier}`);
      if (name && importer !== '' && importer !== testFile && !packageOf(importer)) required.push([name, importer]);
      return undefined;
    },
  });
  return () => {
    unhook();
    const imported = loadedModules().flatMap(({ externalUrl, file, importers }) =>
      externalUrl && packageOf(file) && importers.some((importer) => probes.has(importer))
        ? [[packageOf(file)!, file] as const]
        : [],
    );
    const direct = [...imported, ...required];
    const readsOf = (names: string[], kind: keyof PackageReads): string[] => {
      const reads = names.flatMap((name) => {
        const all = [...(readsByPackage.get(name)?.[kind] ?? [])];
        const others = all.filter((input) => variableOf(input) === undefined);
        return kind === 'own' && all.length - others.length > MAX_OWN_VARIABLES ? others : all;
      });
      return [...new Set([...reads, ...(reads.some((input) => COLOUR_STUBS.has(input)) ? COLOUR_STUBS.keys() : [])])];
    };
    const names = direct.map(([name]) => name);
    return {
      own: readsOf(names, 'own'),
      varied: readsOf(names, 'varied'),
      indirect: readsOf(withDependencies(direct), 'indirect'),
    };
  };
}

/** Each of `packages` comes with a file from which it is found. */
function withDependencies(packages: (readonly [name: string, from: string])[]): string[] {
  const found = new Map<string, string>();
  const add = ([name, from]: readonly [string, string]): void => {
    const key = `${name}\0${from}`;
    if (!dependencies.has(key)) dependencies.set(key, dependenciesOf(name, from));
    if (found.has(name)) return;
    found.set(name, from);
    dependencies.get(key)!.forEach(add);
  };
  packages.forEach(add);
  return [...found.keys()];
}

function dependenciesOf(name: string, from: string): [name: string, from: string][] {
  const candidates = (createRequire(from).resolve.paths(name) ?? []).map((each) => join(each, name, 'package.json'));
  const manifest = candidates.find((path) => existsSync(path));
  if (!manifest) return [];
  const listed = (JSON.parse(readFileSync(manifest, 'utf8')) as { dependencies?: object }).dependencies ?? {};
  return Object.keys(listed).map((each) => [each, realpathSync(manifest)]);
}
