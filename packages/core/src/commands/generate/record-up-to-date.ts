import { existsSync, readFileSync } from 'node:fs';
import { posix, resolve } from 'node:path';
import { parseTsconfig } from 'get-tsconfig';
import { globby } from 'globby';
import { stateOfAll } from '../../engine/mutation/input-states.ts';
import { discover, type Inventory } from '../../engine/project/discover.ts';
import type { Project } from '../../engine/project/project.ts';
import { Tsconfigs } from '../../engine/project/tsconfigs.ts';
import { Files } from '../../shared/files.ts';
import { isWithin, slash } from '../../shared/paths.ts';
import type { GenerateReport } from '../../shared/reports/generate.ts';
import type { GenerateRequest } from '../../shared/requests.ts';
import {
  digestOf,
  installRecordsIn,
  OUTPUT_FOLDERS,
  OWN_CONFIG_FILE,
  survey,
  variablesNamedIn,
} from '../../shared/up-to-date/project-files.ts';
import { changesFor, recordNameOf, type UpToDateRecord } from '../../shared/up-to-date/record.ts';
import type { SeenInputs } from './report-cache.ts';

/** As the caller gave it. Loading the project's config adds to `process.env`. */
const GIVEN_ENV = { ...process.env };
const ALWAYS_READ = ['TESTWRIGHT_BASE_URL', 'TESTWRIGHT_MODEL', 'TESTWRIGHT_API_KEY', 'TZ'];

/** Records that `request` would now do nothing and give `report`, unless the project moved on during the run. */
export async function recordUpToDate(
  project: Project,
  request: GenerateRequest,
  report: GenerateReport,
  inputs: SeenInputs[] = [],
): Promise<void> {
  const { root, host, settings, store, files } = project;
  const name = recordNameOf(request);
  const isOutputWanted = settings.include?.some((glob) =>
    OUTPUT_FOLDERS.includes(posix.normalize(glob).split('/')[0]!),
  );
  if (name === undefined || isOutputWanted) return;

  const options = { cwd: root, gitignore: true, onlyFiles: false, followSymbolicLinks: false };
  const kept = new Set(await globby('**', { ...options, ignore: ['**/node_modules'] }));
  const ignored: string[] = [];
  const surveyed = survey(root, (path) => !kept.has(project.nameOf(path)) && ignored.push(path) > 0);
  const configs = [
    ...[host.vitest, ...host.vitest.projects].flatMap(({ vite }) => vite.config.configFileDependencies),
    ...surveyed.filter((path) => OWN_CONFIG_FILE.test(path)),
  ].map((path) => slash(resolve(root, path)));
  const testFiles = report.files.flatMap(({ testFile }) => (testFile ? [posix.join(root, testFile)] : []));
  const loaded = await project.graph.closureOf([
    ...pathsIn(project.inventory),
    ...testFiles,
    ...host.projects.flatMap(({ config }) => config.setupFiles.map(slash)),
    ...configs.filter((path) => OWN_CONFIG_FILE.test(path)),
  ]);
  const isSurveyed = new Set(surveyed);
  const outsiders = [
    ...new Set([...loaded, ...configs, ...tsconfigFilesOf(project), ...installRecordsIn(host.workspaceRoot)]),
  ].filter((path) => !isSurveyed.has(path));
  const isKnown = new Set([...surveyed, ...outsiders]);
  // A folder's stamp shows a file that comes or goes, which matters only within the workspace.
  const read = [...new Set(inputs.flatMap(({ paths }) => paths))].filter(
    (path) => !isKnown.has(path) && (isWithin(host.workspaceRoot, path) || path.includes('/node_modules/')),
  );
  const texts = [...configs, `${root}/package.json`].map((path) => files.read(path) ?? '');
  const readByTests = await project.variablesReadBy(pathsIn(project.inventory));
  const variables = [...ALWAYS_READ, ...variablesNamedIn(texts), ...readByTests];
  const all = [...surveyed, ...outsiders];
  const digest = digestOf([...all, ...read], variables, GIVEN_ENV, await changesFor(root, request));

  // The digest shows any change from here on. An earlier one shows as a difference from what the run saw.
  const tsconfigs = new Tsconfigs(host.workspaceRoot, settings.tsconfig);
  const found = pathsIn(await discover(host, project.runner, settings, tsconfigs, files));
  const now = { host, files: new Files() };
  const isOwn = new Set(testFiles);
  const others = (paths: string[]): string => paths.filter((path) => !isOwn.has(path)).join('\0');
  const isAsSeen =
    others(found) === others(pathsIn(project.inventory)) &&
    inputs.every(({ paths, state }) => state === stateOfAll(now, paths)) &&
    found.every((path) => isSurveyed.has(path)) &&
    found.every((path) => tsconfigs.ownerOf(path)?.fingerprint === project.tsconfigs.ownerOf(path)?.fingerprint) &&
    all.every((path) => files.read(path) === (existsSync(path) ? readFileSync(path, 'utf8') : undefined));
  if (!isAsSeen) return;
  store.write(`${name} report`, { digest, report });
  store.write(name, { ignored, outsiders: [...outsiders, ...read], variables, digest } satisfies UpToDateRecord);
}

function pathsIn({ sources, tests }: Inventory): string[] {
  return [...sources, ...tests.map(({ path }) => path)];
}

/** The tsconfigs in use, and all that they extend. */
function tsconfigFilesOf({ tsconfigs, inventory }: Project): string[] {
  // The parser's cache is the one record of the files that it read.
  const reads = new Map<string, string>();
  for (const path of new Set(pathsIn(inventory).flatMap((each) => tsconfigs.ownerOf(each)?.path ?? [])))
    parseTsconfig(path, reads);
  return [...reads.keys()].flatMap((key) => /^readFileSync:(.*):utf8$/.exec(key)?.[1] ?? []).map(slash);
}
