import type { FileFacts, MockTarget } from '../../../shared/facts.ts';
import type { Assertion } from '../../../shared/jobs/search.ts';
import { hasNode, placesOf, rootsOf, someNode, type Expr, type Program } from '../../../shared/program.ts';
import type { Evidence, Observation, Recording } from '../../../shared/recording.ts';
import type { Path, Snapshot } from '../../../shared/snapshot.ts';
import { COMMAND_VERBS, splitName } from '../../../shared/verbs.ts';
import { hasSensibleOutcome, isCoherent, rethrowsOwnError } from '../grade.ts';

const MAX_COMMANDS = 3;
const LOGGER = /^(log|logger|logging|pino|winston|bunyan|consola|debug)$/;
const LEVEL = /^(trace|verbose|debug|info|notice|warn|warning|error|fatal|child|default)$/;
const RESPONSE = /^(res|response|reply|getResponse)$/;
const RESPONSE_PART = /^(status|code|json)$/;

const PREFERENCE: Observation['target']['on'][] = [
  'result',
  'state',
  'argument',
  'mockTarget',
  'console',
  'calls',
  'identity',
];

function isUndefined(snapshot: Snapshot): boolean {
  return snapshot.kind === 'primitive' && snapshot.value === undefined;
}

export function wasCalled({ target, snapshot }: Observation): boolean {
  return (
    (target.on === 'calls' || target.on === 'console' || target.on === 'mockTarget') &&
    snapshot.kind === 'array' &&
    snapshot.length > 0
  );
}

function lastResultOf({ observations, program }: Recording): number {
  return observations.findIndex(
    (each) => each?.target.on === 'result' && each.target.step === program.steps.length - 1,
  );
}

/** It has something to assert, and uses a wrong type only to make a guard throw or log. */
export function isAdmissible(recording: Recording): boolean {
  const { thrown, observations, program } = recording;
  if (!isCoherent(program, recording.changesModuleState)) return false;
  // A dependency keeps to its types, and a guard objects at once.
  const isWrong = (root: Expr): boolean => someNode(root, ({ kind }) => kind === 'escape');
  const earlier = program.steps.slice(0, -2).map(({ expr }) => expr);
  if ([...earlier, ...Object.values(program.stubs ?? {})].some(isWrong)) return false;
  if (thrown) return !(rootsOf(program).some(isWrong) && rethrowsOwnError(recording));
  // An outcome such as `NaN` is not worth asserting if an atypical object caused it.
  if (
    hasNode(program, ({ kind, isAtypical }) => kind === 'object' && isAtypical === true) &&
    !hasSensibleOutcome(recording)
  )
    return false;
  if (hasNode(program, ({ kind }) => kind === 'escape'))
    return (
      !recording.usage.isLazy &&
      program.steps.length <= 2 &&
      observations.some((each) => each?.target.on === 'console' && wasCalled(each))
    );
  return lastResultOf(recording) !== -1 || observations.some((each) => each && wasCalled(each));
}

/** The last result, what was saved or sent, and as little else as it takes to notice every mutant. */
export function chooseAssertions(
  recording: Recording,
  evidence: Evidence[],
  { mockTargets, shapes }: Pick<FileFacts, 'mockTargets' | 'shapes'> = { mockTargets: [], shapes: [] },
): Assertion[] {
  const { observations, thrown } = recording;
  const chosen = new Map<number, Path[]>();
  const last = lastResultOf(recording);
  const { expr } = recording.program.steps.at(-1)!;
  // `undefined` is an answer where the function may give something else.
  const mayGiveMore = expr.kind === 'call' && shapes[expr.returns ?? -1]?.kind === 'union';
  const isVoid = last === -1 || (isUndefined(observations[last]!.snapshot) && !mayGiveMore);
  if (!isVoid) chosen.set(last, []);
  const roles = observations.map((each) => each && roleOf(each.target, recording.program, mockTargets));
  const commands = [...observations.keys()].filter((at) => roles[at] === 'command' && isOneCall(observations[at]!));
  for (const index of thrown ? [] : commands.slice(0, MAX_COMMANDS)) chosen.set(index, []);

  const rank = (index: number): number => {
    const { on } = observations[index]!.target;
    // A later step's state may be that of the same object, under a second name.
    return (
      (roles[index] === 'log' ? PREFERENCE.length : PREFERENCE.indexOf(on)) * 100 + (on === 'state' ? index : -index)
    );
  };
  for (const differences of evidence.filter((each) => typeof each !== 'string').sort((a, b) => a.length - b.length)) {
    const { observation, path } =
      differences.find((each) => chosen.has(each.observation)) ??
      differences.toSorted((a, b) => rank(a.observation) - rank(b.observation))[0]!;
    const paths = chosen.get(observation) ?? [];
    chosen.set(observation, paths.some((known) => known.join() === path.join()) ? paths : [...paths, path]);
  }
  if (chosen.size === 0 && !thrown) {
    const call = observations.findLastIndex((each) => each && wasCalled(each));
    chosen.set(call === -1 ? last : call, []);
  }
  // Nobody relies on the wording of a log, unless logging is all that the function does.
  const telling = [...chosen].filter(([index]) => roles[index] !== 'log');
  return (telling.length > 0 || thrown ? telling : [...chosen])
    .sort(([a], [b]) => a - b)
    .map(([index, paths]) => ({ ...observations[index]!, paths }));
}

export function showsOnlyInInputs({ observations }: Recording, evidence: Evidence): boolean {
  return (
    typeof evidence !== 'string' &&
    evidence.every(({ observation }) => /^(state|argument)$/.test(observations[observation]!.target.on))
  );
}

function isOneCall({ snapshot }: Observation): boolean {
  return snapshot.kind === 'array' && snapshot.length === 1;
}

/** Going by its names, whether a mock keeps a log, or saves or sends something. A warning on the console is neither, nor is set-up. */
function roleOf(
  target: Observation['target'],
  program: Program,
  mockTargets: MockTarget[],
): 'log' | 'command' | undefined {
  if (target.on === 'calls' && target.isSetUp) return undefined;
  if (target.on === 'console') return target.method === 'warn' || target.method === 'error' ? undefined : 'log';
  const names: string[] = [];
  if (target.on === 'calls')
    for (let place = placesOf(program).find(({ node }) => node === target.node); place; place = place.parent)
      names.unshift(place.node.slot?.name ?? '');
  const mock = target.on === 'mockTarget' ? mockTargets[target.mockTarget] : undefined;
  if (mock) names.push(mock.module?.specifier ?? '', ...mock.path.filter((key) => key !== '()'));
  const [verb = ''] = splitName(names.at(-1) ?? '');
  const isOfLogger = names.some((name) => splitName(name).some((word) => LOGGER.test(word)));
  if (isOfLogger && (LEVEL.test(verb) || LOGGER.test(verb))) return 'log';
  const isResponse =
    RESPONSE_PART.test(verb) &&
    target.on === 'calls' &&
    RESPONSE.test(names.findLast((name, at) => name && at < names.length - 1) ?? '');
  return isResponse || COMMAND_VERBS.has(verb) ? 'command' : undefined;
}
