import { ts } from 'ts-morph';
import { rewrite, type Dialect, type Rewriter } from '../../../engine/emit/dialect.ts';
import type { DialectRequest } from '../../../engine/seams/test-runner.ts';
import { slash } from '../../../shared/paths.ts';
import { printString } from '../../../shared/print/literals.ts';
import { parse } from '../../../shared/syntax/nodes.ts';
import { mayBeLeftChanged, needsOwnModules, printIsolation } from './isolation.ts';
import type { TestFileOptions } from './options.ts';

/** What our tests take `vi.useFakeTimers` to replace. */
const FAKED = ['setTimeout', 'clearTimeout', 'setInterval', 'clearInterval', 'setImmediate', 'clearImmediate', 'Date'];

const OWN_MODULES =
  'modules of its own for this test: `isolate` is off, and loading them anew could undo the work of a set-up file';

export type ConfigRequest = Pick<DialectRequest, 'testFile' | 'tests' | 'loadedBy'> & {
  source: string;
  setupFiles: string[];
};

/** `dialect`, with what it takes for tests to pass under these options and to leave the project's other tests alone. */
export async function underConfig(
  dialect: Dialect,
  options: TestFileOptions,
  request: ConfigRequest,
): Promise<Dialect> {
  const { testFile, source, tests, setupFiles, loadedBy } = request;
  const sharesModules = options.shares === 'modules';
  const isExposed = sharesModules && mayBeLeftChanged(await loadedBy([source]), tests);
  // A set-up file runs again for each test file, but what it has imported may be prepared only once.
  const mayReset = sharesModules && (await loadedBy(setupFiles.map(slash))).length === setupFiles.length;
  const needsReset = (file: ts.SourceFile): boolean => sharesModules && (isExposed || needsOwnModules(file));
  const timerOptions = timerOptionsFor(options);
  if (options.shares === 'nothing' && !options.isConcurrent && timerOptions.size === 0) return dialect;

  function rule(node: ts.Node, { print }: Rewriter): string | undefined {
    if (!ts.isCallExpression(node)) return undefined;
    const callee = node.expression.getText();
    const [first, second] = node.arguments;
    if (callee === 'describe' && node.arguments.length === 2 && options.isConcurrent)
      return `describe(${print(first!)}, ${inTurn(options)}, ${print(second!)})`;
    if (callee !== 'vi.useFakeTimers' || timerOptions.size === 0) return undefined;
    if (first && !ts.isObjectLiteralExpression(first)) return undefined;
    const given = [...(first?.properties ?? [])];
    const added = [...timerOptions].filter(([key]) => !given.some(({ name }) => name?.getText() === key));
    return `${callee}({ ${[...given.map(print), ...added.map(([key, value]) => `${key}: ${value}`)].join(', ')} })`;
  }

  return {
    ...dialect,
    translate: (code) => ({
      code: rewrite(testFile, code, rule).code,
      lacks: !mayReset && needsReset(parse(testFile, code)) ? OWN_MODULES : undefined,
    }),
    prologueFor(code) {
      const file = parse(testFile, code);
      return options.shares === 'nothing' ? [] : printIsolation(file, mayReset && needsReset(file));
    },
  };
}

/** Vitest 5 has no `sequential`, and 2.0 heeds nothing else. */
function inTurn({ version }: TestFileOptions): string {
  return version?.startsWith('2.0.') ? '{ concurrent: false, sequential: true }' : '{ concurrent: false }';
}

/** Overrides for the options with which time would pass by itself, or some of it stay real. */
function timerOptionsFor({
  fakeTimers: { toFake, toNotFake, shouldAdvanceTime },
}: TestFileOptions): Map<string, string> {
  const overrides = new Map<string, string>();
  if (shouldAdvanceTime) overrides.set('shouldAdvanceTime', 'false');
  if (toFake && (FAKED.some((name) => !toFake.includes(name)) || toFake.some((name) => /^(next|queue)/.test(name))))
    overrides.set('toFake', `[${FAKED.map(printString).join(', ')}]`);
  if (toNotFake?.some((name) => FAKED.includes(name))) overrides.set('toNotFake', "['nextTick', 'queueMicrotask']");
  return overrides;
}
