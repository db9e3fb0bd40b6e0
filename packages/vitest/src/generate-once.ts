import type { EngineEvent } from '@testwright/core';
import { count, Engine, oneLine } from '@testwright/core/client';
import type { Assignment } from './assignment.ts';

/** Generates until all is done or the deadline comes, which counts from `started`. It never throws. */
export async function generateOnce(assignment: Assignment, started = performance.now()): Promise<void> {
  const { root, request, settings, log } = assignment;
  const waiting = new Set<string>();
  const worked = new Set<string>();
  let untested = 0;
  const onEvent = (event: EngineEvent): void => {
    if (event.type === 'planned') event.files.forEach((file) => waiting.add(file));
    if (event.type === 'warning') log.warn(event.message, [event.message]);
    if (event.type === 'file-started') worked.add(event.source);
    if (event.type !== 'file-finished' || !event.report) return;
    const { source, testFile, tests, functions } = event.report;
    waiting.delete(source);
    if (!worked.has(source)) return;
    if (tests.length > 0) log.say(oneLine(`${testFile}: wrote ${count(tests.length, 'test')}`));
    untested += functions.filter(({ status }) => status === 'skipped').length;
    log.findings(event.report);
  };

  const signal = AbortSignal.timeout(Math.max(0, Math.ceil(started + settings.deadline * 1000 - performance.now())));
  let engine: Engine | undefined;
  try {
    engine = new Engine(root);
    if (await engine.isUpToDate(request)) return log.debug('Nothing has changed since the last complete run.');
    const { files } = await engine.run('generate', request, { onEvent, signal });
    log.debug(`Looked at ${count(files.length, 'file')}, and worked on ${worked.size}.`);
    if (untested > 0) log.say(`${count(untested, 'function')} got no test. \`testwright generate\` says why.`);
  } catch (error) {
    if (!signal.aborted) return log.fail(error);
    const rest = waiting.size > 0 ? ` with ${count(waiting.size, 'file')} to go` : '';
    log.say(`Stopped after ${settings.deadline} s${rest}. The next run carries on, or run \`testwright generate\`.`);
  } finally {
    engine?.release();
  }
}
