// Gives a test file the isolation that the project's config has turned off.
import { ts } from 'ts-morph';
import { SharedWrites } from '../../../engine/mutation/instrument/shared-writes.ts';
import { fixturesSetBy, printUndos } from '../../../shared/print/fixtures.ts';
import { contains, isFunctionNode, parse, unwrap, walk } from '../../../shared/syntax/nodes.ts';

const RESET = 'vi.resetModules();';
const MODULE_MOCK = /\b(vi|vitest)\s*\.\s*(mock|doMock)\s*\(/;

/** Whether a module, as another test file leaves it, may differ from a fresh one. `files` are all that it loads. */
export function mayBeLeftChanged(files: { path: string; text: string }[], tests: string[]): boolean {
  const parsed = files.filter(({ path }) => !path.endsWith('.json')).map(({ path, text }) => parse(path, text));
  const hasImports = files.some(({ text }) => ts.preProcessFile(text, true, true).importedFiles.length > 0);
  return parsed.some(holdsState) || (hasImports && tests.some((text) => MODULE_MOCK.test(text)));
}

/** It has a variable or an instance of its own, or a function that changes something outside itself. */
function holdsState(file: ts.SourceFile): boolean {
  const writes = new SharedWrites();
  const isState = (node: ts.Node): boolean => {
    if (ts.isPropertyDeclaration(node)) return (ts.getCombinedModifierFlags(node) & ts.ModifierFlags.Static) !== 0;
    if (ts.isExportAssignment(node)) return isMade(node.expression);
    if (ts.isVariableDeclaration(node) && !ts.findAncestor(node, isFunctionNode))
      return !(node.parent.flags & ts.NodeFlags.Const) || (node.initializer !== undefined && isMade(node.initializer));
    const owner = writes.ownerOf(node);
    return owner === file || owner === 'import';
  };
  return contains(file, isState);
}

function isMade(value: ts.Expression): boolean {
  return ts.isNewExpression(unwrap(value)) || ts.isCallExpression(unwrap(value));
}

/** The code works only on modules that it has loaded itself, and would leave them unfit for other files. */
export function needsOwnModules(file: ts.SourceFile): boolean {
  return [...callsIn(file)].some((call) => /^vi\.(mock|doMock|hoisted|resetModules)$/.test(call));
}

/** Undoes what the file sets outside its tests. With `resets`, it also starts and ends with no module loaded. */
export function printIsolation(file: ts.SourceFile, resets: boolean): string[] {
  const setUp = file.statements.filter((statement) => !/^(it|test|describe)\b/.test(statement.getText()));
  const undos = printUndos(fixturesSetBy(new Set(setUp.flatMap((statement) => [...callsIn(statement)]))));
  const after = resets ? [...undos, RESET] : undos;
  return [
    ...(resets ? [`vi.hoisted(() => {\n${RESET}\n});`] : []),
    ...(after.length > 0 ? [`afterAll(() => {\n${after.join('\n')}\n});`] : []),
  ];
}

function callsIn(root: ts.Node): Set<string> {
  const calls = new Set<string>();
  walk(root, (node) => void (ts.isCallExpression(node) && calls.add(node.expression.getText())));
  return calls;
}
