import { ts } from 'ts-morph';
import { dialectOf } from '../../engine/authors/prepare-job.ts';
import { formatterFor } from '../../engine/emit/formatter.ts';
import { patchOf, saveTestFile } from '../../engine/emit/save.ts';
import { environmentOf } from '../../engine/pool/test-environment.ts';
import type { TestFile } from '../../engine/project/discover.ts';
import type { Toolchain } from '../../engine/toolchain.ts';
import { gistOf } from '../../shared/errors.ts';
import { FileProblem } from '../../shared/file-problem.ts';
import { relativePath } from '../../shared/paths.ts';
import type { ObsoleteTest, UpdatedFile } from '../../shared/reports/update.ts';
import { freeNamesIn, importedNames, withHelpers } from '../../shared/syntax/names.ts';
import { parse, syntaxErrorOf } from '../../shared/syntax/nodes.ts';
import { casesOf, type GeneratedTest } from './cases.ts';
import type { UpdateContext } from './context.ts';
import { UpdateProof } from './prove.ts';
import { rerecord, type SourceInfo } from './rerecord.ts';
import type { Refusal } from './revise.ts';
import { commentLosersAmong, rewritten } from './rewrite.ts';
import { custodyOf } from './unmarked.ts';

const UNMARKED: Refusal = {
  reason: 'It has no mark and git does not hold it, so it may be yours.',
  next: 'If it is generated, commit it and run again. Otherwise edit or delete it by hand.',
};
const COMMENTED: Refusal = {
  reason: 'A comment of yours in it would be lost.',
  next: 'Move the comment out of the test and run again, or edit the test by hand.',
};

export interface UpdateTarget extends TestFile {
  /** The file that its generated tests are about, unless that is gone. */
  source: string | undefined;
  /** Where it was before it followed its source. */
  movedFrom?: string;
}

export interface UpdateFileOptions {
  prune: boolean;
  dryRun: boolean;
  signal: AbortSignal;
}

type FileUpdate = Omit<UpdatedFile, 'testFile' | 'source'>;

/** Re-records the failing generated tests of one file, from nothing but its text. */
export async function updateFile(
  toolchain: Toolchain,
  target: UpdateTarget,
  options: UpdateFileOptions,
): Promise<FileUpdate> {
  const { project, secrets } = toolchain;
  const { path, source } = target;
  const name = project.nameOf(path);
  const file = parse(path, project.files.read(path)!);
  const syntaxError = syntaxErrorOf(file);
  if (syntaxError)
    throw new FileProblem('TEST_FILE_UNUSABLE', `${name} does not parse: ${syntaxError}`, 'Fix its syntax.');

  const updating: UpdateContext = {
    toolchain,
    test: target,
    source,
    file,
    cases: casesOf(file),
    dialect: await dialectOf(toolchain, target, source ?? path, file.text),
    lostModules: await lostModulesOf(target, file),
    profile: { project: target.project, environment: environmentOf(target, file.text) },
    signal: options.signal,
  };
  const { revisions, refusals, obsolete, others } = await rerecord(updating, await sourceInfoOf(updating));
  const refuse = (refused: Map<GeneratedTest, Refusal>): void => {
    for (const [each, refusal] of refused) {
      revisions.delete(each);
      refusals.set(each, refusal);
    }
  };
  const proof = new UpdateProof(updating);
  refuse(await proof.screen(revisions));
  const worded = (code: string): string => updating.dialect.translate(code, []).code;
  for (const revision of revisions.values()) {
    revision.code = worded(revision.code);
    revision.changes = revision.changes.map(({ before, after }) => ({ before: worded(before), after: worded(after) }));
  }
  for (const [each, reason] of options.prune ? [] : obsolete)
    refusals.set(each, { reason, next: 'Run `testwright update --prune` to remove the test.' });
  const parts = updating.cases.map(({ part }) => part);
  const { isTracked, isOurs } = await custodyOf(project.root, target.movedFrom ?? path, parts);
  const unwanted = new Map(options.prune ? obsolete : []);
  const spare = (tests: GeneratedTest[], { reason, next }: Refusal): void => {
    for (const each of tests) {
      refusals.set(each, { reason: `${obsolete.get(each) ?? 'Its outcome has changed.'} ${reason}`, next });
      revisions.delete(each);
      unwanted.delete(each);
    }
  };
  const atRisk = [...(isTracked ? revisions.keys() : []), ...unwanted.keys()];
  spare(
    atRisk.filter(({ part }) => !isOurs(part)),
    UNMARKED,
  );
  spare(commentLosersAmong(revisions, [...unwanted.keys()]), COMMENTED);
  const pruned = [...unwanted];
  const gone = [...unwanted.keys()];

  // Without a refused revision the text is another, which must be proven in its turn.
  let text: string | undefined;
  while (revisions.size + gone.length > 0) {
    const format = await formatterFor(path, project.host.workspaceRoot, file.text);
    text = await rewritten(file, revisions, gone, format, isOurs);
    if (text === undefined) break;
    const refused = await proof.prove(text, revisions, [...refusals.keys(), ...gone]);
    if (refused.size === 0) break;
    refuse(refused);
  }

  const about = (each: Pick<GeneratedTest, 'titles' | 'name'>, reason: string): ObsoleteTest => ({
    subject: each.titles.join('.'),
    name: each.name,
    reason: secrets.redact(gistOf(reason)),
  });
  const outcome: FileUpdate = {
    status: 'unchanged',
    updated: [...revisions].map(([each, { name: newName, changes }]) => ({
      subject: each.titles.join('.'),
      name: each.name,
      newName: newName === each.name ? undefined : newName,
      changes,
    })),
    pruned: pruned.map(([each, reason]) => about(each, reason)),
    left: [...refusals, ...others].map(([each, { reason, next }]) => ({ ...about(each, reason), next })),
  };
  if (revisions.size + pruned.length === 0) return outcome;

  options.signal.throwIfAborted();
  if (!options.dryRun) {
    saveTestFile(path, name, file.text, text);
    project.noteWritten(path);
  }
  return {
    ...outcome,
    status: options.dryRun ? 'proposed' : text === undefined ? 'deleted' : 'written',
    patch: patchOf(relativePath(project.host.workspaceRoot, path), file.text, text),
  };
}

/** The relative specifiers in a test file that lead nowhere. */
async function lostModulesOf({ path, project }: TestFile, { text }: ts.SourceFile): Promise<string[]> {
  const specifiers = ts.preProcessFile(text).importedFiles.map(({ fileName }) => fileName);
  const { pluginContainer } = project.vite.environments.ssr;
  const resolved = await Promise.all(specifiers.map((specifier) => pluginContainer.resolveId(specifier, path)));
  return specifiers.filter((specifier, index) => specifier.startsWith('.') && !resolved[index]);
}

async function sourceInfoOf({ toolchain, file, source, lostModules: lost }: UpdateContext): Promise<SourceInfo> {
  const { graph, files } = toolchain.project;
  if (source !== undefined) toolchain.planOf(source);
  const analysis = source === undefined ? undefined : await toolchain.analyse(source);
  const imports = [...importedNames(file)].filter(([, { specifier }]) => specifier.startsWith('.'));
  const loaded = (await graph.closureOf([file.fileName])).slice(1).map((path) => files.read(path) ?? '');
  return {
    hiddenMembers: analysis?.facts.hiddenMembers ?? {},
    functions: analysis?.functions.map(({ name }) => name.replace(/ \(setter\)$/, '')) ?? [],
    imported: imports.filter(([, { specifier }]) => !lost.includes(specifier)).map(([local]) => local),
    isMentioned: (word) => loaded.some((text) => text.includes(word)),
    lostModuleOf: ({ code }) => {
      const used = freeNamesIn(file.fileName, withHelpers(file, code), { skipsTypes: true });
      const specifiers = [
        ...imports.filter(([local]) => used.has(local)).map(([, { specifier }]) => specifier),
        ...ts.preProcessFile(code).importedFiles.map(({ fileName }) => fileName),
      ];
      return specifiers.find((specifier) => lost.includes(specifier));
    },
  };
}
