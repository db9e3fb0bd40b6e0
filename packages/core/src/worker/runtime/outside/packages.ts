// A package loads once in a worker, so what it reads then cannot be changed for a trial. It is noted for later test
// files, which set it before their imports, and the proof's worker answers as another machine would.
import { readFileSync } from 'node:fs';
import { loadedModules } from '../../../host/worker/modules.ts';
import { packageOf } from '../../../host/worker/package-hooks.ts';
import {
  ALL_VARIABLES,
  COLOUR_STUBS,
  isPrefix,
  LOCALE,
  OTHER_LOCALES,
  variableOf,
} from '../../../shared/outside-inputs.ts';
import { probes, runtime } from '../probe.ts';
import { hookRequire } from '../require-hooks.ts';
import { elsewhere } from './location.ts';
import { readWith } from './reader.ts';
import { isFixed, namesIn } from './variables.ts';

const OTHER_NODE = Number.parseInt(process.versions.node) < 24 ? '24.7.2' : '22.19.0';

const readsByPackage = new Map<string, Set<string>>();

export function watchPackageLoads(isElsewhere: boolean): void {
  const invented = new Set<string | undefined>();
  readWith((input, usual, origin) => {
    if (!runtime.isLoading || isFixed(variableOf(input) ?? '')) return usual;
    const { by, loading } = origin();
    const name = by === 'loading package' ? packageOf(loading) : undefined;
    if (name === undefined) return usual;
    readsByPackage.set(name, (readsByPackage.get(name) ?? new Set<string>()).add(input));
    if (!isElsewhere) return usual;
    // These are what a test file cannot set for its imports.
    if (input === LOCALE) return OTHER_LOCALES[0];
    if (input === 'process.cwd') return elsewhere(usual as string);
    if (input.endsWith('.isTTY')) return !usual;
    if (input === 'process.version') return `v${OTHER_NODE}`;
    if (input === 'process.versions') return { ...(usual as object), node: OTHER_NODE };
    if (input !== ALL_VARIABLES) return invented.has(variableOf(input)) ? 'true' : usual;
    const prefixed = namesIn(loading).flatMap((word) => (isPrefix(word) ? `${word}SETTING` : []));
    for (const each of prefixed) invented.add(each);
    return [...new Set([...(usual as string[]), ...prefixed])];
  });
}

/** Call before a collection. The function that it gives says what the packages that sources imported once read. */
export function watchImportedPackages(testFile: string): () => string[] {
  const required: string[] = [];
  const unhook = hookRequire({
    redirect(specifier, importer) {
      if (importer !== testFile && !packageOf(importer)) required.push(`node_modules/${specifier}`);
      return undefined;
    },
  });
  return () => {
    unhook();
    const imported = loadedModules().flatMap(({ externalUrl, file, importers }) =>
      externalUrl && importers.some((importer) => probes.has(importer)) ? file : [],
    );
    return [...new Set([...imported, ...required].flatMap(readsOf))];
  };
}

function readsOf(path: string): string[] {
  const own = [...(readsByPackage.get(packageOf(path) ?? '') ?? [])];
  // A package that prints in colour tends to leave the detection to another.
  const delegated = dependenciesOf(path).flatMap((name) => [...(readsByPackage.get(name) ?? [])]);
  return [...own, ...([...own, ...delegated].some((input) => COLOUR_STUBS.has(input)) ? COLOUR_STUBS.keys() : [])];
}

function dependenciesOf(path: string): string[] {
  const folder = `node_modules/${packageOf(path)}`;
  try {
    const manifest = readFileSync(`${path.slice(0, path.lastIndexOf(folder))}${folder}/package.json`, 'utf8');
    return Object.keys((JSON.parse(manifest) as { dependencies?: object }).dependencies ?? {});
  } catch {
    // It is one of Node's own modules, or is installed in another folder.
    return [];
  }
}
