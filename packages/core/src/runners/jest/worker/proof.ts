// The main module of the process that holds the project's Jest, for which it is also the reporter. Its arguments are
// Jest's script and that script's own.
import childProcess from 'node:child_process';
import Module, { createRequire } from 'node:module';
import { createInterface } from 'node:readline';
import { takeAttempt } from '../../../worker/runtime/guards/attempts.ts';
import { attemptedChange } from '../../worker/attempted-change.ts';
import { report, setup } from '../../worker/confine.ts';
import { serveTexts } from '../../worker/serve-texts.ts';
import type { JestOrder } from '../protocol.ts';

interface FileResult {
  testExecError?: { message: string };
  failureMessage?: string;
  testResults: { ancestorTitles: string[]; title: string; status: string; failureMessages: string[] }[];
}

interface RunResult {
  snapshot: { filesRemoved: number; unchecked: number };
}

const SCRIPT = /[\\/]bin[\\/]jest\.js$/;

serveTexts(setup.texts);

// Jest 27 asks another Node about itself as it loads. It copes with a process that cannot start, but not with a throw.
childProcess.spawnSync = new Proxy(childProcess.spawnSync, {
  apply(guarded, self, args) {
    try {
      return Reflect.apply(guarded, self, args);
    } catch (error) {
      return { error, status: null, signal: null };
    }
  },
});

const [node, , ...command] = process.argv as [string, string, string, ...string[]];
const { cache } = createRequire(import.meta.url);
const { exit } = process;

createInterface(process.stdin)
  .on('line', (line) => {
    const { testFile, text } = JSON.parse(line) as JestOrder;
    setup.texts[testFile] = text;
    process.argv = [node, ...command, testFile];
    // Jest silences both streams when it is about to exit.
    for (const stream of [process.stdout, process.stderr]) Reflect.deleteProperty(stream, 'write');
    for (const path of Object.keys(cache)) if (SCRIPT.test(path)) delete cache[path];
    Module.runMain(command[0]);
  })
  .on('close', () => exit(0));

export default class Reporter {
  /** Jest 26 and 27 try to start programs as a run begins, and do without them. That is not the tests' doing. */
  onRunStart(): void {
    takeAttempt();
  }

  /** Jest goes on to exit, which is to end only this run. */
  onRunComplete(_: unknown, { snapshot }: RunResult): void {
    // Jest may fail a run for obsolete snapshots anywhere in the project. A test that fails is reported by itself.
    const hasObsolete = snapshot.filesRemoved > 0 || snapshot.unchecked > 0;
    process.exit = ((code = 0) => {
      process.exit = exit;
      const failure = attemptedChange();
      if (failure) report({ failure });
      for (const path of Object.keys(setup.texts)) delete setup.texts[path];
      report({ exitCode: hasObsolete ? 0 : Number(code) });
    }) as typeof exit;
  }

  onTestResult(_: unknown, { testExecError, failureMessage, testResults }: FileResult): void {
    if (testExecError) report({ failure: testExecError.message || failureMessage });
    for (const { ancestorTitles, title, status, failureMessages } of testResults)
      report({
        titles: [...ancestorTitles, title],
        failure: status === 'failed' ? failureMessages.join('\n') : undefined,
      });
  }
}
