// Preloaded into the project's Jest, for which it is also the reporter.
import fs from 'node:fs';
import { report, setup } from '../../worker/confine.ts';

interface FileResult {
  testExecError?: { message: string };
  failureMessage?: string;
  testResults: { ancestorTitles: string[]; title: string; status: string; failureMessages: string[] }[];
}

const { readFileSync, statSync, existsSync } = fs;
const textOf = (path: unknown): string | undefined => setup.texts[String(path).replaceAll('\\', '/')];

// The test file is proven before it is written.
Object.assign(fs, {
  readFileSync(path: string, options?: BufferEncoding) {
    const text = textOf(path);
    return text === undefined ? readFileSync(path, options) : options ? text : Buffer.from(text);
  },
  existsSync: (path: string) => textOf(path) !== undefined || existsSync(path),
  statSync: (path: string, options?: fs.StatSyncOptions) =>
    statSync(textOf(path) === undefined ? path : process.execPath, options),
});

export default class Reporter {
  onTestResult(_: unknown, { testExecError, failureMessage, testResults }: FileResult): void {
    if (testExecError) report({ failure: testExecError.message || failureMessage });
    for (const { ancestorTitles, title, status, failureMessages } of testResults)
      report({
        titles: [...ancestorTitles, title],
        failure: status === 'failed' ? failureMessages.join('\n') : undefined,
      });
  }
}
