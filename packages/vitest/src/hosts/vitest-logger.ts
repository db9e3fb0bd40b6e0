import type { Vitest } from 'vitest/node';
import type { HostLogger } from '../plugin-log.ts';

const FOR_PEOPLE = ['default', 'verbose', 'dot', 'tree', 'agent', 'minimal', 'github-actions'];
/** Our write starts a rerun well within this time. */
const RECENT_MS = 5000;

/** Vitest's logger. Call this while Vitest is being configured, since it adds a reporter. */
export function loggerOf({ config, logger }: Vitest): HostLogger {
  // Any other reporter may print something that a program reads.
  const ownsStdout = config.reporters.some((each) => Array.isArray(each) && !FOR_PEOPLE.includes(each[0]));
  const print = (message: string): void => (ownsStdout ? logger.warn(message) : logger.log(message));
  const warn = (message: string): void => logger.warn(message);
  if (!(config.watch && config.clearScreen && process.stdout.isTTY)) return { info: print, warn };

  // Each rerun clears the screen, and a write of ours starts one. So what was just said is said again below its results.
  let recent: { at: number; say(): void }[] = [];
  let wiped: typeof recent = [];
  const remembering =
    (speak: HostLogger['info']) =>
    (message: string): void => {
      recent = recent.filter(({ at }) => performance.now() - at < RECENT_MS);
      recent.push({ at: performance.now(), say: () => speak(message) });
      speak(message);
    };
  config.reporters.push({
    onWatcherRerun: () => void (wiped = recent.filter(({ at }) => performance.now() - at < RECENT_MS)),
    onWatcherStart: () => wiped.splice(0).forEach(({ say }) => say()),
  });
  return { info: remembering(print), warn: remembering(warn) };
}
