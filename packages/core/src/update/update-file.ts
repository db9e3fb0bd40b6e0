import { ts } from 'ts-morph';
import { gistOf } from '../errors.ts';
import { importedNames } from '../analyse/effects.ts';
import type { Workshop } from '../engine/workshop.ts';
import { newTypeFaults, typeFaultsOf } from '../gate/types.ts';
import { FileProblem } from '../generate/problem.ts';
import type { TestFile } from '../project/discover.ts';
import { relativePath } from '../project/paths.ts';
import { environmentOf } from '../skeleton/environment.ts';
import { freeNamesIn } from '../skeleton/skeleton.ts';
import { parse, syntaxErrorOf } from '../syntax/nodes.ts';
import { formatterFor } from '../write/formatter.ts';
import { patchOf, saveTestFile } from '../write/save.ts';
import { casesOf, withCases, type Case } from './cases.ts';
import { refusalsOf, type Bench } from './prove.ts';
import type { ObsoleteTest, UpdatedFile } from './report.ts';
import { rerecord, type Surroundings } from './rerecord.ts';
import { rewritten } from './rewrite.ts';

export interface Target extends TestFile {
  /** The file that its generated tests are about, unless that is gone. */
  source: string | undefined;
}

export interface UpdateOptions {
  prune: boolean;
  dryRun: boolean;
  signal: AbortSignal;
}

type Outcome = Omit<UpdatedFile, 'testFile' | 'source'>;

/** Re-records the failing generated tests of one file, from nothing but its text. */
export async function updateFile(workshop: Workshop, target: Target, options: UpdateOptions): Promise<Outcome> {
  const { project, secrets } = workshop;
  const { path, source } = target;
  const name = project.nameOf(path);
  const file = parse(path, project.files.read(path)!);
  const syntaxError = syntaxErrorOf(file);
  if (syntaxError)
    throw new FileProblem('TEST_FILE_UNUSABLE', `${name} does not parse: ${syntaxError}`, 'Fix its syntax.');

  const lost = await lostModulesOf(target, file);
  const bench = benchFor(workshop, target, file, lost, options.signal);
  const { revisions, refusals, obsolete, others } = await rerecord(bench, await surroundingsOf(bench, source, lost));
  for (const [each, refusal] of revisions.size > 0 ? await refusalsOf(bench, revisions) : []) {
    revisions.delete(each);
    refusals.set(each, refusal);
  }
  for (const [each, reason] of options.prune ? [] : obsolete)
    refusals.set(each, { reason, next: 'Run `testwright update --prune` to remove the test.' });
  const pruned = options.prune ? [...obsolete] : [];

  const about = (each: Pick<Case, 'titles' | 'name'>, reason: string): ObsoleteTest => ({
    subject: each.titles.join('.'),
    name: each.name,
    reason: secrets.redact(gistOf(reason)),
  });
  const outcome: Outcome = {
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

  const format = await formatterFor(path, project.host.workspaceRoot, file.text);
  const text = await rewritten(
    file,
    revisions,
    pruned.map(([each]) => each),
    format,
  );
  const [fault] = text === undefined ? [] : newTypeFaults(bench.typeFaultsOf(file.text), bench.typeFaultsOf(text));
  if (fault)
    throw new FileProblem(
      'TEST_FILE_UNUSABLE',
      `The update would add a type error to ${name}: ${secrets.redact(fault.message)}`,
      'Delete its failing tests, and run `testwright generate`.',
    );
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

function benchFor(workshop: Workshop, target: Target, file: ts.SourceFile, lost: string[], signal: AbortSignal): Bench {
  const { path, source, project } = target;
  const cases = casesOf(file);
  const tsconfig = workshop.project.tsconfigs.ownerOfTest(path, source ?? path)?.path;
  const globals = project.config.globals ? 'vitest/globals' : undefined;
  const lostImports = file.statements
    .filter(ts.isImportDeclaration)
    .filter(({ moduleSpecifier }) => lost.includes((moduleSpecifier as ts.StringLiteral).text));
  return {
    workshop,
    file,
    cases,
    signal,
    venue: { project, environment: environmentOf(project, file.text) },
    typeFaultsOf: (text) => typeFaultsOf(workshop.compiler, tsconfig, path, text, globals),
    draft(codeOf) {
      const edited = withCases(file, cases, codeOf);
      for (const statement of lostImports) edited.remove(statement.getStart(), statement.end);
      return edited.toString();
    },
  };
}

async function surroundingsOf(bench: Bench, source: string | undefined, lost: string[]): Promise<Surroundings> {
  const { workshop, file } = bench;
  const { graph, files } = workshop.project;
  if (source !== undefined) workshop.planOf(source);
  const analysis = source === undefined ? undefined : await workshop.analyse(source);
  const imports = [...importedNames(file)].filter(([, { specifier }]) => specifier.startsWith('.'));
  const loaded = (await graph.closureOf([file.fileName])).slice(1).map((path) => files.read(path) ?? '');
  return {
    hiddenMembers: analysis?.facts.hiddenMembers ?? {},
    functions: analysis?.functions.map(({ name }) => name.replace(/ \(setter\)$/, '')) ?? [],
    imported: imports.filter(([, { specifier }]) => !lost.includes(specifier)).map(([local]) => local),
    isMentioned: (word) => loaded.some((text) => text.includes(word)),
    lostModuleOf: ({ code }) => {
      const used = freeNamesIn(file.fileName, code);
      const specifiers = [
        ...imports.filter(([local]) => used.has(local)).map(([, { specifier }]) => specifier),
        ...ts.preProcessFile(code).importedFiles.map(({ fileName }) => fileName),
      ];
      return specifiers.find((specifier) => lost.includes(specifier));
    },
  };
}
