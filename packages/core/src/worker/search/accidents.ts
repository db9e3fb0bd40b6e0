import { ANY, GENERIC, type FileFacts } from '../../shared/facts.ts';
import { PLACEHOLDER } from '../../shared/mutation-plan.ts';
import { hasNode, type Expr } from '../../shared/program.ts';
import type { Evidence, Observation, Recording } from '../../shared/recording.ts';
import type { Snapshot } from '../../shared/snapshot.ts';
import { CALLBACK_TEXT } from './run/evaluate.ts';
import type { SearchSession } from './session.ts';

/** What a missing or invalid value, or a callback, turns into when it is put in a text. */
const STRAY_TEXT = new RegExp(
  String.raw`(?<![A-Za-z])(?:NaN|undefined)(?![a-z])|Invalid Date|\[object Object\]|${CALLBACK_TEXT}`,
);
const MIN_SPREAD_LENGTH = 4;
const strayTexts = new WeakMap<Recording, string | undefined>();

/** The `NaN`, `undefined` or `Invalid Date` in a text that the run gave, unless the source spells that text or the test passes that value. */
export function strayTextIn(recording: Recording, { vocabulary }: FileFacts): string | undefined {
  if (strayTexts.has(recording)) return strayTexts.get(recording);
  const { program, observations, thrown } = recording;
  const strayIn = (text: string): string | undefined => {
    const word = STRAY_TEXT.exec(text)?.[0];
    const isMeant = !word || vocabulary.strings.includes(text) || hasNode(program, (node) => isPassedAsIs(node, word));
    return isMeant ? undefined : word;
  };
  const within = (snapshot: Snapshot): string | undefined => {
    if (snapshot.kind === 'primitive') return typeof snapshot.value === 'string' ? strayIn(snapshot.value) : undefined;
    if (snapshot.kind === 'longText') return strayIn(snapshot.head);
    if (isSpreadText(snapshot)) return 'a text that is spread';
    const inKeys = snapshot.kind === 'object' ? firstOf(snapshot.keys, strayIn) : undefined;
    return inKeys ?? ('items' in snapshot ? firstOf(snapshot.items, within) : undefined);
  };
  // An error or a warning may well say that it was given `undefined`, and a result may be that type's name.
  const isTypeName = ({ target, snapshot }: Observation): boolean =>
    target.on === 'result' && snapshot.kind === 'primitive' && snapshot.value === 'undefined';
  const hasEscape = hasNode(program, ({ kind }) => kind === 'escape');
  const isReport = ({ target }: Observation): boolean => target.on === 'console' && hasEscape;
  const hasStrayNaN = (each: Observation | undefined): boolean =>
    each?.target.on === 'result' &&
    (hasEscape || (each.snapshot.kind === 'object' && each.snapshot.isPlain)) &&
    hasNaN(each.snapshot) &&
    !hasNode(program, (node) => node.kind === 'literal' && Number.isNaN(node.value));
  const found =
    (observations.some(hasStrayNaN) ? 'NaN' : undefined) ??
    (thrown &&
      (strayIn(thrown.message.replaceAll('undefined', '')) ??
        (thrown.isObject && thrown.fields && within(thrown.fields)))) ??
    firstOf(observations, (each) => (each && !isTypeName(each) && !isReport(each) ? within(each.snapshot) : undefined));
  strayTexts.set(recording, found);
  return found;
}

/** The word stands for the very value that is passed to code that takes any value. */
function isPassedAsIs(node: Expr, word: string): boolean {
  if (node.kind !== 'literal' || typeof node.value === 'string') return false;
  return String(node.value) === word && (node.slot?.shape === ANY || node.slot?.shape === GENERIC);
}

/** `{ ...'abc' }`, which is what code makes of a text in place of an object. */
function isSpreadText(snapshot: Snapshot): boolean {
  if (snapshot.kind !== 'object' || snapshot.keys.length < MIN_SPREAD_LENGTH) return false;
  return snapshot.items
    .slice(0, MIN_SPREAD_LENGTH)
    .every(
      (item, at) =>
        snapshot.keys[at] === String(at) &&
        item.kind === 'primitive' &&
        typeof item.value === 'string' &&
        item.value.length === 1,
    );
}

function hasNaN(snapshot: Snapshot): boolean {
  return snapshot.kind === 'primitive'
    ? Number.isNaN(snapshot.value)
    : 'items' in snapshot && snapshot.items.some(hasNaN);
}

function firstOf<T>(items: T[], find: (item: T) => string | undefined): string | undefined {
  for (const item of items) {
    const found = find(item);
    if (found) return found;
  }
  return undefined;
}

/** The innermost frame with a file is a package's, and not the project's. */
export function isRaisedByPackage(error: unknown): boolean {
  const frame = error instanceof Error ? /^\s+at .*[\\/].*$/m.exec(error.stack ?? '')?.[0] : undefined;
  return frame !== undefined && /[\\/]node_modules[\\/]/.test(frame);
}

/** The test would read a constant and repeat the literal that the mutant lies in. */
export function restatesConstant({ plan }: SearchSession, { program }: Recording, mutant: number): boolean {
  return plan.mutants[mutant]!.fn < 0 && !hasNode(program, ({ kind }) => kind === 'call' || kind === 'new');
}

/** The part of `evidence` that a test could assert without pinning an accident. */
export function soundPartOf(
  session: SearchSession,
  recording: Recording,
  mutant: number,
  evidence: Evidence | undefined,
): Evidence | undefined {
  if (!evidence || strayTextIn(recording, session.facts) || restatesConstant(session, recording, mutant))
    return undefined;
  const { replacement } = session.plan.mutants[mutant]!;
  if (typeof evidence === 'string' || !replacement.includes(PLACEHOLDER)) return evidence;
  const sound = evidence.filter(({ path }) => !path.some((key) => String(key).includes(PLACEHOLDER)));
  return sound.length > 0 ? sound : undefined;
}
