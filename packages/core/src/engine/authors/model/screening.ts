import { NO_STEPS } from '../../../shared/test-case.ts';
import type { Candidate } from '../../gate/candidate.ts';
import type { Gate } from '../../gate/gate.ts';
import { MODEL_AUTHOR } from '../../model/ledger.ts';
import type { FileJob } from '../author.ts';
import { namesIn } from './candidates.ts';
import type { TestScope } from './scope.ts';

const PINNED_CRASH = /\.toThrow(Error)?\([^\n]*(Cannot (read|destructure) propert|is not (a function|iterable))/;

/** Screens candidates as one batch, without rejecting any for another's fault. */
export async function screenEach(candidates: Candidate[], job: FileJob, scope: TestScope): Promise<Candidate[]> {
  const { gate, functions, skeleton } = job;
  const offLimits = functions.filter(({ advice }) => advice).map(({ name }) => name.split('.'));
  for (const candidate of candidates) {
    const code = skeleton.print(candidate);
    const names = namesIn(skeleton.testFile, code);
    const barred = offLimits.find((titles) => titles.every((title) => names.has(title)));
    const crash = PINNED_CRASH.exec(code)?.[2];
    if (barred) gate.reject(candidate, 'form', `it calls ${barred.join('.')}, which is not to be tested`);
    else if (crash && !scope.file.text.includes(crash)) gate.reject(candidate, 'form', 'it expects a crash');
  }
  return screenApart(
    candidates.filter((candidate) => !gate.rejections.has(candidate)),
    gate,
  );
}

/** One test can keep the whole batch from loading. All are then rejected alike, and halving finds the culprit. */
async function screenApart(candidates: Candidate[], gate: Gate): Promise<Candidate[]> {
  const passed = await gate.screen(candidates);
  if (passed.length > 0) return passed;
  const alike = new Map<string, Candidate[]>();
  for (const candidate of candidates) {
    const { stage, reason } = gate.rejections.get(candidate)!;
    const isOwnFault = stage === 'form' || /^(expected|it attempted) /.test(reason);
    if (!isOwnFault) alike.set(reason, [...(alike.get(reason) ?? []), candidate]);
  }
  const [suspects = []] = [...alike.values()].sort((a, b) => b.length - a.length);
  if (suspects.length < 2) return [];
  for (const candidate of suspects) gate.rejections.delete(candidate);
  const half = Math.ceil(suspects.length / 2);
  return [...(await screenApart(suspects.slice(0, half), gate)), ...(await screenApart(suspects.slice(half), gate))];
}

/** What would fail every test of this file, whatever it says. No model can repair that. */
export async function faultInEnvironment(
  { gate, skeleton, earlier }: FileJob,
  scope: TestScope,
): Promise<string | undefined> {
  const subject = [...scope.bindings.values()].find(({ of, isType }) => !isType && of.from === skeleton.source);
  if (earlier.length > 0 || !subject) return undefined;
  const probe: Candidate = {
    ...NO_STEPS,
    author: MODEL_AUTHOR,
    titles: ['environment'],
    name: 'loads',
    assertions: [`expect([${skeleton.nameOf(subject.of)}]).toHaveLength(1);`],
    needsMocks: false,
    claims: [],
  };
  await gate.screen([probe]);
  const reason = gate.rejections.get(probe)?.reason;
  gate.rejections.delete(probe);
  return reason;
}
