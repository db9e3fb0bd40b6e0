// Preloaded into the project's Jest, for which it is also the reporter.
import childProcess from 'node:child_process';
import { takeAttempt } from '../../../worker/runtime/guards/attempts.ts';
import { report, setup } from '../../worker/confine.ts';
import { serveTexts } from '../../worker/serve-texts.ts';

interface FileResult {
  testExecError?: { message: string };
  failureMessage?: string;
  testResults: { ancestorTitles: string[]; title: string; status: string; failureMessages: string[] }[];
}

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

export default class Reporter {
  /** Jest 26 and 27 try to start programs as they load, and do without them. That is not the tests' doing. */
  onRunStart(): void {
    takeAttempt();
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
