import { ts } from 'ts-morph';
import { hasIgnoreComment } from '../../../shared/syntax/ignore.ts';
import { importedNames } from '../../../shared/syntax/names.ts';
import { hasModifier, isFunctionNode, lineOf, parse, walk } from '../../../shared/syntax/nodes.ts';
import { commentsIn } from '../../emit/digest.ts';
import { isImport } from '../written/extract.ts';
import { holdersIn, walkOwn } from './holders.ts';
import { notesOn, type NumberedMutant } from './mutant-notes.ts';

/** A body that is this short says more than its signature, at about the same cost. */
const SHORT_BODY = 60;
const LONGEST_COMMENT = 400;
const MOST_NAMES = 30;
const EXPORT_LINE =
  /^(export\s*(\{[^}]*\}|default\s+[\w$]+|=\s*[\w$]+)|(module\.)?exports(\.[\w$]+)?\s*=\s*([\w$]+|\{[\w$\s,:]*\}));?$/;

/** `focus` is whole and has its comments. */
export type Detail = 'focus' | 'whole' | 'signature';

interface Edit {
  start: number;
  end: number;
  text: string;
}

/** The holders of a file that have a detail, in their places. With a `radius`, only the lines that near to a mutant. */
export function excerptOf(
  file: ts.SourceFile,
  details: ReadonlyMap<ts.Node, Detail>,
  mutants: NumberedMutant[] = [],
  radius = Infinity,
): string {
  const around = new Set<ts.Node>();
  for (const holder of details.keys()) for (let node = holder; node; node = node.parent) around.add(node);
  const notes = notesOn(file, mutants);
  const edits: Edit[] = [...notes].map(([end, note]) => ({ start: end, end, text: `\n${note}` }));
  const lines = [...notes.keys()].map((end) => lineOf(file, end));

  const visit = (outer: ts.Node): void => {
    const holders = holdersIn(outer);
    const absent = holders.filter(
      (holder) => !around.has(holder) && !(outer === file && EXPORT_LINE.test(holder.getText())),
    );
    for (const holder of holders) {
      const detail = details.get(holder);
      if (absent.includes(holder))
        edits.push({ start: holder.pos, end: holder.end + Number(file.text[holder.end] === ','), text: '' });
      else {
        edits.push(...editsFor(holder, detail ?? 'whole'));
        if (detail === 'focus' && lines.length > 0) edits.push(...farParts(holder, lines, radius));
        visit(holder);
      }
    }
    const others = absent.filter(isPublicMember).map((member) => (member as ts.ClassElement).name!.getText());
    const end = holders.at(-1)?.end ?? 0;
    if (others.length > 0)
      edits.push({ start: end, end, text: `\n// also: ${[...new Set(others)].slice(0, MOST_NAMES).join(', ')}` });
  };
  visit(file);
  edits.push({ start: file.endOfFileToken.pos, end: file.end, text: '' });
  const code = applied(file.text, 0, file.end, edits);
  return [...(mutants.length > 0 ? importsFor(code, file) : []), code].join('\n');
}

/** A single-file component, whose tests go by its markup. Its code stands at the same offsets in `file` as in `text`. */
export function componentExcerptOf(text: string, file: ts.SourceFile, mutants: NumberedMutant[]): string {
  const ignored: Edit[] = [];
  walk(file, (node) => void (hasIgnoreComment(node) && ignored.push({ start: node.pos, end: node.end, text: '' })));
  const styles = [...text.matchAll(/^<style\b[^]*?<\/style>/gm)].map(({ index, 0: block }) => ({
    start: index,
    end: index + block.length,
    text: '',
  }));
  const notes = [...notesOn({ text }, mutants)].map(([end, note]) => ({ start: end, end, text: `\n${note}` }));
  return applied(text, 0, text.length, [...ignored, ...styles, ...notes]);
}

/** A holder's own text, without that of the holders within it. */
export function textOf(holder: ts.Node, detail: Detail): string {
  const inner = holdersIn(holder).map(({ pos, end }) => ({ start: pos, end, text: '' }));
  return applied(holder.getSourceFile().text, holder.pos, holder.end, [...inner, ...editsFor(holder, detail)]);
}

export function isPublicMember(node: ts.Node): boolean {
  const name = ts.isClassElement(node) ? node.name : undefined;
  const isSecret = hasModifier(node, ts.SyntaxKind.PrivateKeyword) || hasModifier(node, ts.SyntaxKind.ProtectedKeyword);
  return name !== undefined && !/^[#_]/.test(name.getText()) && !isSecret && !hasIgnoreComment(node);
}

function editsFor(holder: ts.Node, detail: Detail): Edit[] {
  const { text } = holder.getSourceFile();
  const above = ts.getLeadingCommentRanges(text, holder.pos) ?? [];
  const isOwn = ({ pos }: ts.CommentRange): boolean =>
    !holdersIn(holder).some((inner) => inner.pos <= pos && pos < inner.end);
  const comments = new Map([...above, ...commentsIn(holder).filter(isOwn)].map((each) => [each.pos, each]));
  const edits = [...comments.values()].map(({ pos, end }): Edit => {
    // Above a file's first statement, a licence may come first.
    const isKept = detail === 'focus' && (holder.pos > 0 || pos >= (above.at(-1)?.pos ?? 0));
    return {
      start: pos,
      end,
      text: isKept ? shortened(text.slice(pos, end), /\.[cm]?tsx?$/.test(holder.getSourceFile().fileName)) : '',
    };
  });
  // Long lists of type parameters say little about how to call a thing.
  walkOwn(holder, (node) => {
    const { typeParameters: list } = node as { typeParameters?: ts.NodeArray<ts.TypeParameterDeclaration> };
    if (detail !== 'focus' && list && list.end - list.pos > SHORT_BODY)
      edits.push({ start: list.pos, end: list.end, text: list.map(({ name }) => name.text).join(', ') });
  });
  if (detail === 'signature')
    walkOwn(holder, (node) => {
      const isBody = node.parent && isFunctionNode(node.parent) && node.parent.body === node;
      const isData =
        (ts.isArrayLiteralExpression(node) || ts.isObjectLiteralExpression(node)) && node.getWidth() > 3 * SHORT_BODY;
      if (isData) edits.push({ start: node.getStart() + 2 * SHORT_BODY, end: node.end - 1, text: '…' });
      else if (isBody && node.getWidth() > SHORT_BODY)
        edits.push({ start: node.getStart(), end: node.end, text: '{ … }' });
      return !isBody && !isData;
    });
  return edits;
}

/** A doc comment on one line, less the tags that the types make needless. */
function shortened(comment: string, isTyped: boolean): string {
  if (!comment.startsWith('/*')) return comment;
  const sections = comment
    .slice(2, -2)
    .replace(/^[ \t]*\*+/gm, '')
    .split(/(?=^\s*@\w)/m);
  const isWanted = (section: string): boolean =>
    !(isTyped ? /^\s*@(?!example|throws)/ : /^\s*@(?!example|throws|param|return|type)/).test(section);
  const flat = sections.filter(isWanted).join(' ').replace(/\s+/g, ' ').trim();
  return flat && `/** ${flat.length > LONGEST_COMMENT ? `${flat.slice(0, LONGEST_COMMENT)}…` : flat} */`;
}

/** The lines of a holder, past its first, that are further than `radius` from each of `lines`. */
function farParts(holder: ts.Node, lines: number[], radius: number): Edit[] {
  if (radius === Infinity) return [];
  const file = holder.getSourceFile();
  const starts = file.getLineStarts();
  const edits: Edit[] = [];
  for (let line = lineOf(file, holder.getStart()) + 1; line < lineOf(file, holder.end); line++) {
    if (lines.some((each) => Math.abs(each - line) <= radius)) continue;
    const last = edits.at(-1);
    if (last && last.end === starts[line - 1]) last.end = starts[line]!;
    else edits.push({ start: starts[line - 1]!, end: starts[line]!, text: '…\n' });
  }
  return edits;
}

/** An edit within another counts for nothing. Blank lines go too. */
function applied(text: string, from: number, to: number, edits: Edit[]): string {
  let [result, position] = ['', from];
  const isInsertion = ({ start, end }: Edit): number => Number(start === end);
  for (const edit of edits.toSorted((a, b) => a.start - b.start || isInsertion(b) - isInsertion(a) || b.end - a.end)) {
    if (edit.start < position) {
      position = Math.max(position, edit.end);
      if (edit.text.startsWith('\n//#')) result += edit.text;
      continue;
    }
    result += text.slice(position, edit.start) + edit.text;
    position = edit.end;
  }
  return (result + text.slice(position, to)).replace(/[ \t\r]*\n(?:[ \t\r]*\n)*/g, '\n').trim();
}

/** Where the names in an excerpt come from, if that is a package. The project's files are shown by name. */
function importsFor(code: string, file: ts.SourceFile): string[] {
  const used = new Set<string>();
  walk(parse(file.fileName, code), (node) => void (ts.isIdentifier(node) && used.add(node.text)));
  return file.statements
    .filter((statement) => isImport(statement) && !code.includes(statement.getText()))
    .map((statement) => statement.getText().replace(/\s+/g, ' '))
    .filter((line) =>
      [...importedNames(parse(file.fileName, line))].some(
        ([local, { specifier }]) => used.has(local) && !specifier.startsWith('.'),
      ),
    );
}
