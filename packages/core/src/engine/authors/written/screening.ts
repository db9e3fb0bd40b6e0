import type { FunctionFacts } from '../../../shared/facts.ts';
import { NO_STEPS } from '../../../shared/test-case.ts';
import type { Candidate } from '../../gate/candidate.ts';
import type { Gate } from '../../gate/gate.ts';
import type { FileJob } from '../author.ts';
import type { WrittenCandidate } from './candidates.ts';
import { namesIn } from './names.ts';
import type { TestScope } from './scope.ts';

const PINNED_CRASH = /\.toThrow(Error)?\([^\n]*(Cannot (read|destructure) propert|is not (a function|iterable))/;

/** Screens candidates as one batch, without rejecting any for another's fault. */
export async function screenEach(written: WrittenCandidate[], job: FileJob, scope: TestScope): Promise<Candidate[]> {
  const { gate, functions, skeleton } = job;
  const offLimits = functions.filter(isOffLimits).map(({ name }) => name.split('.'));
  for (const { candidate, fault } of written) {
    const code = skeleton.print(candidate);
    const names = namesIn(skeleton.testFile, code);
    const barred = offLimits.find((titles) => titles.every((title) => names.has(title)));
    const crash = PINNED_CRASH.exec(code)?.[2];
    if (fault) gate.reject(candidate, 'form', fault);
    else if (barred) gate.reject(candidate, 'form', `it calls ${barred.join('.')}, which is not to be tested`);
    else if (crash && !scope.file.text.includes(crash)) gate.reject(candidate, 'form', 'it expects a crash');
  }
  const open = written.map(({ candidate }) => candidate).filter((candidate) => !gate.rejections.has(candidate));
  return screenApart(open, gate);
}

/** It is ignored, or its effects cannot be mocked. A class that search cannot construct is open to an author who can. */
export function isOffLimits({ advice }: FunctionFacts): boolean {
  return advice !== undefined && !advice.startsWith('No export constructs');
}

/** One test can keep the whole batch from loading. All are then rejected alike, and halving finds the culprit. */
async function screenApart(candidates: Candidate[], gate: Gate): Promise<Candidate[]> {
  const passed = await gate.screen(candidates);
  if (passed.length > 0) return passed;
  const alike = new Map<string, Candidate[]>();
  for (const candidate of candidates) {
    const { stage, reason } = gate.rejections.get(candidate)!;
    const isOwnFault = stage === 'form' || /^(expected|it attempted|it sleeps) /.test(reason);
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
    author: 'probe',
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
