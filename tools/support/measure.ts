import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpus } from 'node:os';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

const SAMPLE_MS = 400;

/** The built command line. */
export const CLI = fileURLToPath(new URL('../../dist/cli.js', import.meta.url));

export interface Measured {
  seconds: number;
  /** The peak of the summed resident sizes of the command and all its descendants. */
  peakMib: number;
  /** How many of the machine's cores were at work, on average. */
  busyCores: number;
  stdout: string;
}

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1]! + sorted[sorted.length >> 1]!) / 2;
}

export function rounded(value: number, decimals = 1): number {
  return Number(value.toFixed(decimals));
}

/** Runs a command to its end. Any exit code but 0 is an error, unless `stopAfterMs` interrupted it. */
export async function measure(command: string, args: string[], cwd: string, stopAfterMs?: number): Promise<Measured> {
  const busyMs = (): number => cpus().reduce((sum, { times }) => sum + times.user + times.nice + times.sys, 0);
  const [started, busyBefore] = [performance.now(), busyMs()];
  const child = spawn(command, args, { cwd, timeout: stopAfterMs, killSignal: 'SIGINT' });
  let [stdout, stderr, peakMib] = ['', '', 0];
  child.stdout.setEncoding('utf8').on('data', (text: string) => (stdout += text));
  child.stderr.setEncoding('utf8').on('data', (text: string) => (stderr += text));
  const sampler = setInterval(
    () => void mibOf(child.pid!).then((mib) => (peakMib = Math.max(peakMib, mib))),
    SAMPLE_MS,
  );
  const [code] = await once(child, 'close').finally(() => clearInterval(sampler));
  if (code !== 0 && !child.killed)
    throw new Error(`${command} ${args.join(' ')} exited with ${code} in ${cwd}:\n${stderr}`);
  const ms = performance.now() - started;
  return { seconds: ms / 1000, peakMib: Math.round(peakMib), busyCores: (busyMs() - busyBefore) / ms, stdout };
}

async function mibOf(root: number): Promise<number> {
  const { stdout } = await promisify(execFile)('ps', ['-A', '-o', 'pid=,ppid=,rss=']);
  const rows = stdout.split('\n').map((line) => line.trim().split(/\s+/).map(Number));
  const tree = new Set([root]);
  for (const parent of tree) for (const [pid, ppid] of rows) if (ppid === parent) tree.add(pid!);
  return rows.reduce((sum, [pid, , kib]) => sum + (tree.has(pid!) ? kib! / 1024 : 0), 0);
}
