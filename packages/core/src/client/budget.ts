import { setTimeout as sleep } from 'node:timers/promises';
import { blankFileReport, totalOf } from '../shared/reports/totals.ts';
import type { EngineEvent, FileReport, GenerateReport } from '../shared/reports/generate.ts';
import { msUntil, type GenerateRequest } from '../shared/requests.ts';
import type { Engine, Listening } from './engine-handle.ts';

/** How long after the deadline the engine may still report and close. */
const GRACE_MS = 1300;

/**
 * Runs `generate`, and closes the engine. The engine keeps to a budget by itself, unless it is starting up or its thread
 * is blocked. Then the report is made from the events so far, and the engine ends without being waited for.
 */
export async function runWithinBudget(
  engine: Pick<Engine, 'root' | 'close' | 'release'>,
  request: GenerateRequest,
  { onEvent, signal }: Listening,
  run: (request: GenerateRequest, listening: Listening) => Promise<GenerateReport>,
): Promise<GenerateReport> {
  if (request.budget === undefined) return run(request, { onEvent, signal }).finally(() => engine.close());
  const started = Date.now();
  const deadline = started + request.budget * 1000;
  const ended = new AbortController();
  const overdue = sleep(msUntil(deadline + GRACE_MS), undefined, { signal: ended.signal }).catch(() => undefined);
  let files: Map<string, FileReport> | undefined;
  const follow = (event: EngineEvent): void => {
    if (ended.signal.aborted) return;
    if (event.type === 'planned')
      files = new Map(
        event.files.map((source) => [source, { ...blankFileReport(source, 'deferred'), isUncounted: true }]),
      );
    if (event.type === 'file-finished' && event.report) files?.set(event.source, event.report);
    onEvent?.(event);
  };
  try {
    const report = await Promise.race([run({ ...request, deadline }, { onEvent: follow, signal }), overdue]);
    const seconds = (Date.now() - started) / 1000;
    if (report) return { ...report, seconds };
    return { ...totalOf(engine.root, [...(files?.values() ?? [])]), isUnplanned: files ? undefined : true, seconds };
  } finally {
    await Promise.race([engine.close(), overdue]);
    ended.abort();
    engine.release();
  }
}
