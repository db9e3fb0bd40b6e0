import { existsSync, readFileSync } from 'node:fs';
import { ANY, type Subject } from '../../../shared/facts.ts';
import { FIXED_DATE } from '../../../shared/fixtures.ts';
import type { Expr } from '../../../shared/program.ts';
import { DRIVE_HOOK, type ScenarioDraft } from '../../../shared/scenarios.ts';
import { parse } from '../../../shared/syntax/nodes.ts';
import { nameOf } from '../../analysis/functions.ts';
import { installCommand, missingHelpers } from '../../project/helper-packages.ts';
import type { FrameworkAdapter } from '../../seams/framework.ts';
import type { Author, Authored, FileJob } from '../author.ts';
import { search } from '../search/author.ts';
import type { SearchMode } from '../search/mode.ts';
import { cleanUpsOf } from './clean-ups.ts';
import { ScenarioPrinter, type ScenarioTest } from './printer.ts';

const SUPPLY_WHAT_IS_MISSING =
  'Supply the provider, variable or mock that it needs in a testwright.support file: see docs/applications.md.';

/** The search for subjects that a test drives through a framework. */
export function scenarioAuthor(frameworks: FrameworkAdapter[]): Author {
  return { write: (job) => write(job, frameworks) };
}

/** The facts for a search of scenarios, and why some driven subjects are left out of it. */
export async function drivenFactsOf(
  { facts, skeleton, runner }: FileJob,
  frameworks: FrameworkAdapter[],
): Promise<{ driven: FileJob['facts']; obstacles: Authored['obstacles'] }> {
  const obstacles: Authored['obstacles'] = new Map();
  const ready: Subject[] = [];
  for (const subject of facts.subjects) {
    if (!subject.drive) continue;
    const missing = missingHelpers(subject.drive.needs, facts.path, skeleton.isTyped, runner);
    if (missing.length === 0) ready.push(subject);
    else
      obstacles.set(nameOf(subject), {
        reason: `Its tests need ${missing.join(', ')}, which the project lacks.`,
        next: `Run \`${await installCommand(missing, facts.path, frameworks)}\`.`,
      });
  }

  const driven = {
    ...facts,
    subjects: ready.map(asCallable),
    examples: [],
    untyped: undefined,
    vocabulary: { ...facts.vocabulary, hasTypeGuards: false },
  };
  return { driven, obstacles };
}

async function write(job: FileJob, frameworks: FrameworkAdapter[]): Promise<Authored> {
  const { driven, obstacles } = await drivenFactsOf(job, frameworks);
  const claimed = new Set(job.earlier.flatMap(({ claims }) => claims));
  const unseen = unseenMutantsOf(job, frameworks);
  const alive = job.alive.filter((mutant) => !claimed.has(mutant) && !unseen.has(mutant));
  const authored = await search({ ...job, facts: driven, alive }, [], modeFor(job, frameworks));
  // A subject that never ran well lacks something around it, and a rendered one always depends on much that we set up.
  const mayHaveBug = (name: string): boolean =>
    authored.candidates.some(({ titles }) => titles.join('.') === name) &&
    !driven.subjects.some((subject) => nameOf(subject) === name && subject.drive!.needs.dom);
  for (const [name, { reason }] of authored.obstacles)
    if (reason.startsWith('Every call crashed')) obstacles.set(name, { reason, next: SUPPLY_WHAT_IS_MISSING });
  return {
    ...authored,
    suspectedBugs: authored.suspectedBugs.filter(({ subject }) => mayHaveBug(subject)),
    obstacles: new Map([...authored.obstacles, ...obstacles]),
  };
}

/** Each would otherwise take its share of the budget, and keep the search waiting to the end. */
function unseenMutantsOf({ facts, plan }: FileJob, frameworks: FrameworkAdapter[]): Set<number> {
  const spans = frameworks
    .filter(({ name }) => facts.subjects.some(({ drive }) => drive?.framework === name))
    .flatMap((each) => each.unseenIn?.(parse(facts.path, readFileSync(facts.path, 'utf8'))) ?? [])
    .map((node) => ({ from: node.getStart(), to: node.end }));
  // Without its `?.`, even such code may crash.
  const unseen = plan.mutants.filter(
    ({ start, end, operator }) =>
      operator !== 'optional-chain' && spans.some(({ from, to }) => from <= start && end <= to),
  );
  return new Set(unseen.map(({ id }) => id));
}

/** The subject as a function of a scenario, which the search can treat like any other. */
function asCallable(subject: Subject, index: number): Subject {
  const { scenario, collaborators = [] } = subject.drive!;
  const target: Expr = {
    kind: 'snippet',
    run: `(subject, ...collaborators) => (scenario) => globalThis.${DRIVE_HOOK}(${index}, subject, collaborators, scenario)`,
    print: '$0',
    items: [subject.target!, ...collaborators],
  };
  return {
    ...subject,
    use: 'call',
    target,
    signatures: [{ parameters: [{ name: 'scenario', shape: scenario }], returns: ANY }],
  };
}

export function modeFor(job: FileJob, frameworks: FrameworkAdapter[]): SearchMode {
  const { gate } = job;
  const { testFile, profile } = job.skeleton;
  const setUpText = profile.project.config.setupFiles
    .filter(existsSync)
    .map((path) => path + readFileSync(path, 'utf8'))
    .join('\n');
  return {
    takes: () => true,
    jobs: { explore: 'exploreScenarios', refine: 'refineScenarios' },
    word(draft, facts, body) {
      const rejections = [...gate.rejections.values()].map(({ reason }) => reason);
      const printer = new ScenarioPrinter(draft as ScenarioDraft, facts, body.scope, {
        testFile,
        rejections,
        setUpText,
      });
      const test = frameworks.find(({ name }) => name === printer.drive.framework)!.testFor(printer);
      const { fixtures = [], arrange = [], cleanUps = [] } = test;
      const steps = body.around({
        ...test,
        fixtures: printer.draft.setsDate ? [{ kind: 'date', now: FIXED_DATE }, ...fixtures] : fixtures,
        cleanUps: [...cleanUpsOf(printer.drive.needs, job), ...cleanUps],
      });
      return { steps: { ...steps, arrange: [...steps.arrange, ...arrange] }, names: namesOf(test) };
    },
  };
}

/** Best first: every outcome with the first circumstance, and then with another as well, or instead. */
function namesOf({ outcomes, circumstances }: ScenarioTest): string[] {
  const [first, ...others] = circumstances.filter((each) => each !== undefined);
  return [
    first ?? '',
    ...others.map((each) => (each.startsWith('when') && first!.startsWith('when') ? each : `${first} ${each}`)),
  ]
    .flatMap((tail) => outcomes.map((outcome) => `${outcome} ${tail.trim()}`.trim()))
    .map((name) => name.replaceAll("'", '"'));
}
