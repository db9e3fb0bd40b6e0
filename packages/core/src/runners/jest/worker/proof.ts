// Preloaded into the project's Jest, for which it is also the reporter.
import { takeAttempt } from '../../../worker/runtime/guards/attempts.ts';
import { report, setup } from '../../worker/confine.ts';
import { serveTexts } from '../../worker/serve-texts.ts';

interface FileResult {
  testExecError?: { message: string };
  failureMessage?: string;
  testResults: { ancestorTitles: string[]; title: string; status: string; failureMessages: string[] }[];
}

serveTexts(setup.texts);

export default class Reporter {
  /** Jest 26 tries to run Watchman as it starts, and does without it. That is not the tests' doing. */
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
