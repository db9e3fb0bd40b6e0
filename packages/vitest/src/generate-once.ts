import { Engine } from '@testwright/core/engine/engine';
import type { EngineEvent } from '@testwright/core/report';
import type { Assignment } from './assignment.ts';
import { count, oneLine } from './voice.ts';

/** Generates until all is done or the deadline comes, which counts from `started`. It never throws. */
export async function generateOnce(assignment: Assignment, started = performance.now()): Promise<void> {
  const { root, request, settings, voice } = assignment;
  const waiting = new Set<string>();
  const worked = new Set<string>();
  let untested = 0;
  const onEvent = (event: EngineEvent): void => {
    if (event.type === 'planned') event.files.forEach((file) => waiting.add(file));
    if (event.type === 'warning') voice.warn(event.message, [event.message]);
    if (event.type === 'file-started') worked.add(event.source);
    if (event.type !== 'file-finished' || !event.report) return;
    const { source, testFile, tests, functions } = event.report;
    waiting.delete(source);
    if (!worked.has(source)) return;
    if (tests.length > 0) voice.say(oneLine(`${testFile}: wrote ${count(tests.length, 'test')}`));
    untested += functions.filter(({ status }) => status === 'skipped').length;
    voice.findings(event.report);
  };

  const signal = AbortSignal.timeout(Math.max(0, Math.ceil(started + settings.deadline * 1000 - performance.now())));
  let engine: Engine | undefined;
  try {
    engine = new Engine(root);
    if (await engine.isUpToDate(request)) return voice.debug('Nothing has changed since the last complete run.');
    const { files } = await engine.run('generate', request, { onEvent, signal });
    voice.debug(`Looked at ${count(files.length, 'file')}, and worked on ${worked.size}.`);
    if (untested > 0) voice.say(`${count(untested, 'function')} got no test. \`testwright generate\` says why.`);
  } catch (error) {
    if (!signal.aborted) return voice.fail(error);
    const rest = waiting.size > 0 ? ` with ${count(waiting.size, 'file')} to go` : '';
    voice.say(`Stopped after ${settings.deadline} s${rest}. The next run carries on, or run \`testwright generate\`.`);
  } finally {
    engine?.release();
  }
}
