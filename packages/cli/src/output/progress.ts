import type { EngineEvent } from '@testwright/core';
import { plain } from '@testwright/core/client';
import colors from 'picocolors';

const REDRAW_MS = 250;
/** Without a terminal, a line at this interval shows that the work goes on. */
const HEARTBEAT_MS = 10_000;

/** Runs `work` with its progress on stderr: one line that is redrawn in a terminal, and occasional lines in a log. */
export async function withProgress<T>(work: (onEvent: (event: EngineEvent) => void) => Promise<T>): Promise<T> {
  const { stderr } = process;
  const started = performance.now();
  const active = new Set<string>();
  let [total, finished] = [0, 0];
  const clear = (): void => void (stderr.isTTY && stderr.write('\r\x1b[K'));
  const timer = setInterval(
    () => {
      const line = plain(
        `[${finished}/${total} files, ${Math.round((performance.now() - started) / 1000)} s] ${[...active].join(', ')}`,
      );
      clear();
      stderr.write(stderr.isTTY ? colors.dim(line.slice(0, stderr.columns - 1)) : `${line}\n`);
    },
    stderr.isTTY ? REDRAW_MS : HEARTBEAT_MS,
  );
  try {
    return await work((event) => {
      if (event.type === 'planned') total = event.files.length;
      if (event.type === 'file-started') active.add(event.source);
      if (event.type === 'file-finished') {
        finished++;
        active.delete(event.source);
      }
      if (event.type === 'warning') {
        clear();
        stderr.write(`${colors.yellow('warning')} ${plain(event.message)}\n`);
      }
    });
  } finally {
    clearInterval(timer);
    clear();
  }
}
