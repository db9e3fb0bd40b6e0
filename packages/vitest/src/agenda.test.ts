import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Agenda, DEBOUNCE_MS, REVIEW_DELAY_MS } from './agenda.ts';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

function recorded() {
  const passes: { saved: string[] | undefined; signal: AbortSignal; end(mayReview: boolean): void }[] = [];
  const agenda = new Agenda((saved, signal) => new Promise((end) => passes.push({ saved, signal, end })));
  const seen = () => passes.map(({ saved, signal }) => `${saved?.join('+') ?? 'review'}${signal.aborted ? '!' : ''}`);
  return { agenda, passes, seen };
}

test('a burst of saves cancels the backlog, is answered once, and the backlog then goes on', async () => {
  const { agenda, passes, seen } = recorded();
  void agenda.open();
  for (const path of ['a', 'b', 'a']) agenda.save(path);
  expect(seen()).toEqual(['review!']);
  await vi.advanceTimersByTimeAsync(DEBOUNCE_MS);
  passes[1]!.end(true);
  await vi.advanceTimersByTimeAsync(REVIEW_DELAY_MS);
  expect(seen()).toEqual(['review!', 'a+b', 'review']);
});

test('a save whose answer was cancelled is answered with the next', async () => {
  const { agenda, passes, seen } = recorded();
  agenda.save('a');
  await vi.advanceTimersByTimeAsync(DEBOUNCE_MS);
  agenda.save('b');
  passes[0]!.end(false);
  await vi.advanceTimersByTimeAsync(DEBOUNCE_MS);
  expect(seen()).toEqual(['a!', 'b+a']);
});

test('no review starts before it opens, after a half-typed save, or once it is closed', async () => {
  const { agenda, passes, seen } = recorded();
  agenda.review();
  await vi.runAllTimersAsync();
  agenda.save('a');
  const idle = agenda.open();
  await vi.runAllTimersAsync();
  passes[0]!.end(false);
  await vi.runAllTimersAsync();
  await idle;
  agenda.close();
  agenda.review();
  await vi.runAllTimersAsync();
  expect(seen()).toEqual(['a']);
});
