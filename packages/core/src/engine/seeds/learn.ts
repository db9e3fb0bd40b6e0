import { isEnvFile } from '../../shared/env-files.ts';
import type { FileFacts, Subject, Vocabulary } from '../../shared/facts.ts';
import { isVagueName } from '../../shared/name-meanings.ts';
import { isWithin } from '../../shared/paths.ts';
import { placesOf, type Expr, type Import, type Program } from '../../shared/program.ts';
import { ExampleReader } from '../analysis/examples.ts';
import { passingOf } from '../mutation/trials.ts';
import { environmentOf } from '../pool/test-environment.ts';
import { WorkerCrash } from '../pool/worker-process.ts';
import { docFilesOf } from '../project/doc-files.ts';
import type { Toolchain } from '../toolchain.ts';
import { trustedIn } from './trusted.ts';

const MAX_SUITES = 3;
const MAX_TESTS = 60;
/** Of each kind: from tests, and from docs. */
const MAX_PER_SUBJECT = 10;
const MAX_SAMPLES = 6;
/** Libraries that draw their own random numbers, so that no two runs record the same. */
const RANDOM_DATA = /['"](@faker-js\/[^'"]*|faker|chance|casual|fast-check|@fast-check\/\w+|@ngneat\/falso)['"]/;
/** What people write for a value that does not matter, or that is meant to fail. */
const PLACEHOLDER = /^\s*$|^(foo|bar|baz|test|x+)$|invalid|wrong|\bbad|missing|unknown|non-?exist|\bnot\b/i;

/** The facts, with the calls that the project's hand-written tests make and that its docs show. */
export async function withProjectValues(
  toolchain: Toolchain,
  facts: FileFacts,
  signal: AbortSignal,
): Promise<FileFacts> {
  const subjects = facts.subjects.filter(({ drive }) => !drive);
  if (subjects.length === 0) return facts;
  const programs = [
    ...fewOf(documentedCalls(toolchain, facts, subjects)),
    ...fewOf(await recordedCalls(toolchain, facts, subjects, signal)),
  ];
  const withoutSecrets = trustedIn(undefined, toolchain.secrets);
  // A documented result holds only for the very call that is documented.
  const written = facts.examples.map((each) =>
    each.documented ? each : { program: withoutSecrets(withParameters(each.program, subjects)) },
  );
  const examples = [...written, ...programs.map((program) => ({ program }))];
  const samples = samplesIn(examples.map(({ program }) => withParameters(program, subjects)));
  return { ...facts, examples, vocabulary: { ...facts.vocabulary, samples } };
}

function documentedCalls({ project, masked, secrets }: Toolchain, facts: FileFacts, subjects: Subject[]): Program[] {
  const importsIn = (expr: Expr): Import[] => (expr.kind === 'import' ? [expr.of] : expr.items.flatMap(importsIn));
  const imports = [
    ...subjects.flatMap(({ target }) => target ?? []),
    ...facts.shapes.flatMap((shape) =>
      shape.kind === 'object'
        ? shape.producers.map(({ callee }) => callee)
        : shape.kind === 'constant'
          ? [shape.value]
          : [],
    ),
  ].flatMap(importsIn);
  const reader = new ExampleReader(subjects, (name) => imports.find(({ local }) => local === name));
  return docFilesOf(facts.path).flatMap((path) => {
    const text = masked.isIgnored(path) ? '' : (project.files.read(path) ?? '');
    const programs = reader.fromMarkdown(text).map(({ program }) => withParameters(program, subjects));
    return programs.length > 0 ? programs.map(trustedIn([text], secrets)) : [];
  });
}

/** The tests run with stand-ins for secrets and without the user's shell, as the search does. */
async function recordedCalls(
  toolchain: Toolchain,
  facts: FileFacts,
  subjects: Subject[],
  signal: AbortSignal,
): Promise<Program[]> {
  const { existingTests, masked, project, sandbox, secrets } = toolchain;
  const found: Program[][] = [];
  for (const suite of await toolchain.handWrittenSuitesOf(facts.path)) {
    const baseline = await existingTests.baselineOf(suite);
    const tests = passingOf(baseline).filter(({ reach }) => reach[facts.path]?.functions.length);
    if (tests.length === 0) continue;
    const text = masked.mask(suite.path, suite.text);
    const others = baseline.inputs.files.filter(
      (path) =>
        path !== suite.path &&
        isWithin(project.host.workspaceRoot, path) &&
        !masked.isIgnored(path) &&
        !isEnvFile(path),
    );
    const texts = [text, ...others.map((path) => masked.read(path) ?? '')];
    if (texts.some((each) => RANDOM_DATA.test(each))) continue;
    const input = {
      testFile: suite.path,
      tests: tests.slice(0, MAX_TESTS).map(({ index }) => index),
      subjects,
      mockPaths: facts.mockTargets.map(({ path }) => path),
    };
    const profile = { project: suite.project, environment: environmentOf(suite, suite.text) };
    const programs = await sandbox
      .run(profile, 'recordCalls', input, { overlay: new Map([[suite.path, text]]), signal })
      .catch((error: unknown) => {
        // The assessment has reported a suite that ends its worker.
        if (error instanceof WorkerCrash) return [];
        throw error;
      });
    const trusted = trustedIn(texts, secrets);
    if (found.push(programs.map((program) => trusted(withParameters(program, subjects)))) >= MAX_SUITES) break;
  }
  return found.flat();
}

/** Names the arguments of its calls. */
function withParameters(program: Program, subjects: Subject[]): Program {
  const steps = program.steps.map((step) => {
    const parameters = subjects[step.subject ?? -1]?.signatures[0]?.parameters;
    return parameters ? { ...step, expr: { ...step.expr, parameters } as Expr } : step;
  });
  return { ...program, steps };
}

function fewOf(programs: Program[]): Program[] {
  const seen = new Map<number | undefined, Set<string>>();
  return programs.filter((program) => {
    const { subject } = program.steps.at(-1)!;
    const own = seen.get(subject) ?? seen.set(subject, new Set()).get(subject)!;
    const key = JSON.stringify(program, (_, value: unknown) => (typeof value === 'bigint' ? `${value}n` : value));
    return own.size < MAX_PER_SUBJECT && !own.has(key) && Boolean(own.add(key));
  });
}

function samplesIn(programs: Program[]): Vocabulary['samples'] {
  const samples = new Map<string, Set<string | number>>();
  for (const { node, parent, index } of programs.flatMap(placesOf)) {
    const holder = parent?.node;
    const name =
      holder?.kind === 'object'
        ? holder.keys[index]
        : holder && 'parameters' in holder
          ? holder.parameters?.[index - 1]?.name
          : undefined;
    const value = node.kind === 'literal' ? node.value : undefined;
    const isTelling = typeof value === 'number' || (typeof value === 'string' && !PLACEHOLDER.test(value));
    if (!name || !isTelling || isVagueName(name)) continue;
    const known = samples.get(name) ?? samples.set(name, new Set()).get(name)!;
    if (known.size < MAX_SAMPLES) known.add(value);
  }
  return Object.fromEntries([...samples].map(([name, values]) => [name, [...values]]));
}
