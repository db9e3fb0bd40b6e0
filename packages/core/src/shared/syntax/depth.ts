import { ts } from 'ts-morph';

/** Far beyond hand-written code, and well within what the compiler's recursion can take. */
const MAX_NESTING = 1000;

const standIns = new WeakSet<ts.SourceFile>();

/** Parses `text`. If it is nested too deeply, an empty file stands in for it, so that it cannot take its neighbours down. */
export function parseShallow(text: string, parseText: (text: string) => ts.SourceFile): ts.SourceFile {
  try {
    const file = parseText(text);
    if (!exceeds(file, MAX_NESTING)) return file;
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
  }
  const standIn = parseText('');
  standIns.add(standIn);
  return standIn;
}

export function isTooDeep(file: ts.SourceFile): boolean {
  return standIns.has(file);
}

function exceeds(node: ts.Node, levels: number): boolean {
  // A short node cannot hold many levels.
  if (node.end - node.pos < levels / 2) return false;
  return levels === 0 || (ts.forEachChild(node, (child) => exceeds(child, levels - 1)) ?? false);
}
