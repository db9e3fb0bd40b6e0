// Turns tests that came as text into candidates, whether a model, an agent or a person wrote them.
import type { MockTarget } from '../../../shared/facts.ts';
import { printString } from '../../../shared/print/literals.ts';
import { freeNamesIn } from '../../../shared/syntax/names.ts';
import { parse, walk } from '../../../shared/syntax/nodes.ts';
import { readRawTest } from '../../emit/read-test.ts';
import type { Candidate } from '../../gate/candidate.ts';
import { withStubbedGlobals } from '../../gate/globals.ts';
import type { FileJob } from '../author.ts';
import { cleanUpsOf } from '../scenarios/clean-ups.ts';
import { withAwaits } from './awaits.ts';
import type { FoundTest } from './extract.ts';
import { importsIn, isDynamicSpecifier, withImports, type ImportContext } from './imports.ts';
import { mocksIn, moduleMocksIn, withMockNames, type WrittenMocks } from './mocks.ts';
import { namesIn } from './names.ts';
import type { Binding, TestScope } from './scope.ts';
import { selfContained } from './self-contained.ts';
import { toVitest } from './to-vitest.ts';

export interface WrittenContext {
  job: Pick<FileJob, 'skeleton' | 'facts' | 'functions' | 'runner'>;
  scope: TestScope;
  author: string;
  /** The `describe` blocks and the name of a test. `code` is all of it, in the skeleton's names. */
  place(test: FoundTest, code: string): Pick<Candidate, 'titles' | 'name'>;
  /** Where the text stands. By default, in the test file. */
  path?: string;
}

export interface WrittenCandidate {
  found: FoundTest;
  candidate: Candidate;
  /** Why it cannot even be tried. */
  fault?: string;
  /** What of its text was left out, which may be why it fails. */
  caveat?: string;
}

/**
 * `tests`, which were found in `text`, each self-contained within the skeleton. Helpers and hooks move into the tests
 * that use them, imports and module mocks become the skeleton's, and small mistakes that need no author are fixed.
 */
export async function candidatesOf(
  tests: FoundTest[],
  text: string,
  context: WrittenContext,
): Promise<WrittenCandidate[]> {
  const { job, scope, author, place } = context;
  const { skeleton, facts } = job;
  const { testFile, testFunction } = skeleton;
  const { imports, mocks } = await headOf(text, context);
  const asyncNames = new Set(
    job.functions
      .filter(({ isAsync, isGenerator, returns }) => !isGenerator && (isAsync || returns.startsWith('Promise<')))
      .map(({ name }) => name.split('.').at(-1)!),
  );
  const pieces = {
    reword: (code: string): string => withMockNames(testFile, toVitest(testFile, code), mocks),
    isGiven: (name: string): boolean =>
      scope.bindings.get(name)?.of.from === facts.path || skeleton.mockTargets.some((target) => target.name === name),
  };
  const caveat =
    mocks.dropped.length > 0
      ? `The mock of ${mocks.dropped.map((specifier) => `'${specifier}'`).join(' and ')} was dropped, as only what reaches outside the process is mocked.`
      : undefined;

  return tests.map((found) => {
    const { body } = found;
    const statements =
      body && selfContained({ ...found, setUp: [...mocks.setUp, ...found.setUp] }, body.statements, testFile, pieces);
    const isUsed = (parameter: string): boolean =>
      [...namesIn(testFile, `(${parameter})`)].some((name) => freeNamesIn(testFile, statements!).has(name));
    // The gate says what is wrong with a test that has no plain body.
    const whole = body
      ? `${testFunction}(${printString(found.name)}, (${isUsed(body.parameter) ? body.parameter : ''}) => {\n${statements}\n});`
      : `${found.code.replace(/^(it|test)\(/, '$1.skip(')};`;
    const { code, fault } = withImports(withStubbedGlobals(testFile, whole), imports);
    const mended = withAwaits(testFile, code, asyncNames);
    const candidate: Candidate = {
      ...readRawTest(testFile, mended),
      ...place(found, mended),
      cleanUps: cleanUpsFor(mended, context),
      author,
      claims: [],
      needsMocks: needsMocks(namesIn(testFile, `${whole}\n${mended}`), imports, context),
    };
    return { found, candidate, fault, caveat };
  });
}

async function headOf(
  text: string,
  { job: { skeleton }, scope, path = skeleton.testFile }: WrittenContext,
): Promise<{ imports: ImportContext; mocks: WrittenMocks }> {
  const file = parse(skeleton.testFile, text);
  const imports = importsIn(file);
  const dynamic: string[] = [];
  walk(file, (node) => void (isDynamicSpecifier(node) && dynamic.push(node.text)));
  const resolved = async (specifiers: string[], from: string): Promise<Map<string, string | undefined>> =>
    new Map(
      await Promise.all(
        specifiers.map(
          async (each) => [each, await scope.resolve(each, each.startsWith('.') ? from : skeleton.source)] as const,
        ),
      ),
    );
  const [files, mocked] = await Promise.all([
    resolved([...[...imports.values(), ...moduleMocksIn(file)].map(({ specifier }) => specifier), ...dynamic], path),
    resolved(
      skeleton.mockTargets.flatMap(({ module }) => module?.specifier ?? []),
      skeleton.testFile,
    ),
  ]);
  const moduleOf = (specifier: string, known: typeof files): string =>
    known.get(specifier) ?? specifier.replace(/^node:/, '');
  const isSame = (specifier: string, { module }: MockTarget): boolean =>
    module !== undefined && moduleOf(specifier, files) === moduleOf(module.specifier, mocked);
  return { imports: { skeleton, scope, imports, files, path }, mocks: mocksIn(file, imports, skeleton, isSame) };
}

/** A test that uses a framework's testing tools needs that framework's clean-ups. */
function cleanUpsFor(code: string, { job }: WrittenContext): string[] {
  const { facts, skeleton } = job;
  const used = freeNamesIn(skeleton.testFile, code);
  return facts.subjects
    .flatMap(({ drive }) => drive?.needs ?? [])
    .filter(({ imports }) => imports.some((of) => used.has(skeleton.nameOf(of))))
    .flatMap((needs) => cleanUpsOf(needs, job));
}

function needsMocks(
  names: Set<string>,
  { imports, files }: ImportContext,
  { job: { facts }, scope }: WrittenContext,
): boolean {
  const isFromElsewhere = ({ of, isType }: Binding): boolean => !isType && of.from !== facts.path;
  return (
    facts.mockTargets.some(({ name }) => names.has(name)) ||
    facts.subjects.some(({ titles, hasEffects }) => hasEffects && titles.some((title) => names.has(title))) ||
    // Effects are not known one by one for other files' exports, nor for what only loading the file reveals.
    [...scope.bindings].some(([name, binding]) => names.has(name) && isFromElsewhere(binding)) ||
    [...imports].some(
      ([name, { specifier, isType }]) =>
        names.has(name) && !isType && (files.get(specifier) ?? facts.path) !== facts.path,
    ) ||
    (facts.untyped !== undefined && facts.subjects.length === 0)
  );
}
