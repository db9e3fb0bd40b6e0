import { blocksIn } from '../../../engine/authors/written/extract.ts';
import { parse, syntaxErrorOf } from '../../../shared/syntax/nodes.ts';
import { normalised } from '../diff.ts';
import { codeOf, unitsOf, type FunctionUnit } from '../units.ts';

/** A faulty version of an old function, and its file with that in place. */
export interface ModelMutant {
  code: string;
  path: string;
  text: string;
}

/** The replied versions of a function that parse in its place, and differ from it and from each other. */
export function mutantsIn(reply: string, original: FunctionUnit): ModelMutant[] {
  const { fileName: path, text: source } = original.node.getSourceFile();
  const lines = normalised(source)!.split('\n');
  const opening = /^\s*export (default )?/.exec(lines[original.firstLine - 1]!)?.[0] ?? '';
  const seen = new Set([codeOf(original)]);
  return blocksIn(reply).flatMap((block) => {
    const code = /^\s*export /m.test(block) ? block.trimEnd() : opening + block.trim();
    const text = lines.toSpliced(original.firstLine - 1, original.lastLine - original.firstLine + 1, code).join('\n');
    const file = parse(path, text);
    const unit = syntaxErrorOf(file) ? undefined : unitsOf(file).find(({ name }) => name === original.name);
    if (!unit || seen.has(codeOf(unit))) return [];
    seen.add(codeOf(unit));
    return [{ code, path, text }];
  });
}
