import { ts } from 'ts-morph';
import { isJavaScript } from '../../shared/paths.ts';
import type { Compiler } from '../analysis/compiler.ts';

export interface TypeFault {
  start: number;
  message: string;
}

/** The type errors of a test file with this text, under the project's options. Errors elsewhere do not count. Set-up files may declare matchers. */
export function typeFaultsOf(
  compiler: Compiler,
  tsconfig: string | undefined,
  testFile: string,
  text: string,
  globalsFrom?: string,
  setUpFiles: string[] = [],
): TypeFault[] {
  if (isJavaScript(testFile) && !compiler.optionsOf(tsconfig).checkJs) return [];
  // A tsconfig that leaves tests out need not know the runner's globals.
  const suffix = globalsFrom ? `\nimport ${JSON.stringify(globalsFrom)};` : '';
  const program = compiler.program(tsconfig, [testFile, ...setUpFiles], new Map([[testFile, text + suffix]]));
  const file = program.getSourceFile(testFile)!;
  // Whether the runner's own types resolve is no fault of the test. With no tsconfig, nor need Node's.
  const runnerModule = tsconfig === undefined ? /^['"](vitest|@jest\/globals|node:)/ : /^['"]vitest/;
  const runnerImports = file.statements.filter(
    (node) => ts.isImportDeclaration(node) && runnerModule.test(node.moduleSpecifier.getText()),
  );
  return [...program.getSyntacticDiagnostics(file), ...program.getSemanticDiagnostics(file)]
    .filter(({ start = 0 }) => !runnerImports.some((node) => start >= node.getStart() && start < node.end))
    .map(({ start = 0, messageText }) => ({ start, message: ts.flattenDiagnosticMessageText(messageText, '\n') }));
}

/** The faults in `after` beyond those in `before`, which are matched by message since their places move. */
export function newTypeFaults(before: TypeFault[], after: TypeFault[]): TypeFault[] {
  const known = before.map(({ message }) => message);
  return after.filter(({ message }) => !known.includes(message) || void known.splice(known.indexOf(message), 1));
}
