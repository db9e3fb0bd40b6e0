// A test that waits on the real clock is slow, and fails on a busy machine.
import type { Baseline } from '../../shared/jobs/baseline.ts';
import { freeNamesIn, importedNames } from '../../shared/syntax/names.ts';
import { parse } from '../../shared/syntax/nodes.ts';
import type { Candidate } from './candidate.ts';

/** A shorter timer only lets the event loop turn. */
const SHORTEST_SLEEP_MS = 2;
const SLEPT = 'it sleeps on the real clock';
const ADVICE = 'Call vi.useFakeTimers(), and await vi.advanceTimersByTimeAsync(ms)';
const BLOCKS = /\bAtomics\.wait\(|\bwhile\s*\([^{;]*\b(Date|performance)\.now\(\)/;

/** Fails each test in which a real timer fires. Those that packages set are left alone, as they poll and batch. */
const WATCHER = `
import { afterEach as __afterEach, beforeEach as __beforeEach } from 'vitest';
let __sleeps;
__beforeEach(() => {
  const [real, slept] = [globalThis.setTimeout, []];
  __sleeps = { real, slept };
  if ('clock' in real) return;
  globalThis.setTimeout = new Proxy(real, {
    apply(target, self, [callback, ms, ...rest]) {
      const isOwn = !new Error().stack.split('\\n')[2]?.includes('node_modules');
      const noted = (...args) => (slept.push(ms), callback(...args));
      return Reflect.apply(target, self, [isOwn && ms >= ${SHORTEST_SLEEP_MS} ? noted : callback, ms, ...rest]);
    },
  });
});
__afterEach(() => {
  const { real, slept } = __sleeps;
  if (!('clock' in real)) globalThis.setTimeout = real;
  if (slept.length > 0) throw new Error('${SLEPT}, for ' + Math.max(...slept) + ' ms. ${ADVICE}');
});`;

interface Trial {
  candidates: Candidate[];
  text: string;
  of(titles: string[]): Candidate;
}

/** The tests that came as text and wait on the real clock, each with the reason. `run` runs a text as the file at `path`. */
export async function sleepersIn(
  trial: Trial,
  path: string,
  run: (text: string) => Promise<Baseline>,
): Promise<Map<Candidate, string>> {
  const written = trial.candidates.filter(({ raw }) => raw);
  if (written.length === 0) return new Map();
  const timers = [...importedNames(parse(path, trial.text))]
    .filter(([, { specifier, name }]) => specifier.endsWith('timers/promises') && name !== 'setImmediate')
    .map(([local]) => local);
  const isPlain = (code: string): boolean =>
    BLOCKS.test(code) || timers.some((name) => freeNamesIn(path, code).has(name));
  const sleepers = new Map(
    written.filter(({ raw }) => isPlain(raw!.code)).map((each) => [each, `${SLEPT}. ${ADVICE}`]),
  );
  if (!written.some(({ raw }) => /\bawait\b|\bPromise\b|\.then\(/.test(raw!.code))) return sleepers;
  for (const { titles, failure } of (await run(trial.text + WATCHER)).tests)
    if (failure?.message.startsWith(SLEPT) && trial.of(titles).raw) sleepers.set(trial.of(titles), failure.message);
  return sleepers;
}
