import { onTestFinished, vi } from 'vitest';
import type { inlineProject } from '../support/project.ts';

export type Project = ReturnType<typeof inlineProject>;

export const SHIPPING = 'export function shipping(total: number): number {\n  return total >= 50 ? 0 : 5;\n}\n';
export const GREET = 'export function greet(name: string): string {\n  return `Hello, ${name}`;\n}\n';
export const OWN_TEST = "import { expect, test } from 'vitest';\ntest('own', () => expect(1 + 1).toBe(2));\n";

/** A config that holds the plugin. `options` and `rest` are code. */
export function configWith(options = '', rest = ''): string {
  return `import { testwright } from 'testwright/vitest';\nexport default { plugins: [testwright({ ${options} })], ${rest} };\n`;
}

/** Starts a program that keeps running, and ends it with the test. */
export function watching(project: Project, command: string, args: string[]) {
  const child = project.start(command, args, { env: { DEBUG: 'testwright' } });
  let output = '';
  let mark = 0;
  for (const stream of [child.stdout!, child.stderr!]) stream.on('data', (text) => (output += text));
  onTestFinished(async () => {
    child.kill();
    await child.result;
  });

  /** Waits until each text in turn has been printed since the last `after`, and gives all that was printed since. */
  async function until(...texts: string[]): Promise<string> {
    const isPrinted = () => texts.reduce((from, text) => (from === -1 ? -1 : output.indexOf(text, from)), mark) !== -1;
    await vi.waitUntil(() => isPrinted() || child.exitCode !== null, { timeout: 60_000, interval: 20 }).catch(() => {});
    if (!isPrinted()) throw new Error(`Expected ${JSON.stringify(texts)} in:\n${output.slice(mark)}`);
    return output.slice(mark);
  }
  return {
    until,
    after(action: () => void, ...texts: string[]): Promise<string> {
      mark = output.length;
      action();
      return until(...texts);
    },
  };
}
