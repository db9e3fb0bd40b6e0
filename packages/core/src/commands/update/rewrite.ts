import MagicString from 'magic-string';
import { ts } from 'ts-morph';
import type { Format } from '../../engine/emit/formatter.ts';
import { withImportsFormatted } from '../../engine/emit/imports.ts';
import { formatNested } from '../../engine/emit/merge.ts';
import { commentTextsIn, endOf, withMarks, type FilePart } from '../../engine/emit/ownership.ts';
import { withoutTests } from '../../engine/emit/remove.ts';
import { lineEndingOf } from '../../engine/emit/test-file.ts';
import { parse } from '../../shared/syntax/nodes.ts';
import { cellsOf, readTest, type GeneratedTest } from './cases.ts';
import { assertionOf } from './record.ts';
import { squeezed, type RevisedTest } from './revise.ts';

type Revisions = Map<GeneratedTest, RevisedTest>;

/**
 * The file with the revised tests in and the `pruned` ones out, or nothing if it was generated and holds no more.
 * `isOurs` says whether a statement that is only presumed to be generated may be removed, or marked.
 */
export async function rewritten(
  file: ts.SourceFile,
  revisions: Revisions,
  pruned: GeneratedTest[],
  format: Format,
  isOurs: (part: FilePart) => boolean = () => true,
): Promise<string | undefined> {
  const edited = new MagicString(file.text);
  // A statement that is in this text gets no mark.
  const unmarked = new MagicString(file.text);
  const gone = new Set<ts.Statement>();
  for (const [part, code] of replacementsOf(revisions, pruned)) {
    const { statement, titles } = part;
    if (!code) gone.add(statement);
    else {
      const lines = await formatNested(code.replaceAll('\r\n', '\n'), titles.length, format);
      for (const each of isOurs(part) ? [edited] : [edited, unmarked])
        each.overwrite(statement.getStart(), endOf(statement), lines.join(lineEndingOf(file.text)).trimStart());
    }
  }
  const isUnwanted = ({ statement }: FilePart): boolean => gone.has(statement);
  const text = withoutTests(file, { isUnwanted, mayRemove: isOurs }, edited);
  if (text === undefined) return undefined;
  return withImportsFormatted(file, withMarks(file.fileName, unmarked.toString(), text, { isRevision: true }), format);
}

/** The tests that cannot be changed like this without losing a comment of the user's. */
export function commentLosersAmong(revisions: Revisions, pruned: GeneratedTest[]): GeneratedTest[] {
  const replacements = replacementsOf(revisions, pruned);
  return [...revisions.keys(), ...pruned].filter(({ part, statement }) => {
    if (!part.hasUserComment) return false;
    const kept = commentTextsIn(parse(statement.getSourceFile().fileName, replacements.get(part) ?? ''));
    return kept.join('\n') !== commentTextsIn(statement).join('\n');
  });
}

/** The new code of each statement that changes. One that goes has none. */
function replacementsOf(revisions: Revisions, pruned: GeneratedTest[]): Map<FilePart, string | undefined> {
  const touched = [...revisions.keys(), ...pruned];
  return new Map(
    [...new Set(touched.map(({ part }) => part))].map((part) => {
      const own = touched.filter((each) => each.part === part);
      return [part, own[0]!.row ? tableWith(part.statement, own, revisions) : revisions.get(own[0]!)?.code];
    }),
  );
}

/** A row stays in its table if only its expected value changed, and otherwise follows it as a test of its own. */
function tableWith(statement: ts.Statement, rows: GeneratedTest[], revisions: Map<GeneratedTest, RevisedTest>): string {
  const { text, fileName } = statement.getSourceFile();
  const edited = new MagicString(text);
  const apart: string[] = [];
  let { length: remaining } = (rows[0]!.row!.parent as ts.ArrayLiteralExpression).elements;
  for (const each of rows) {
    const [row, revision] = [each.row!, revisions.get(each)];
    const cell = cellsOf(row).get('expected');
    const [before, after] = [each.code, revision?.code].map((code) =>
      code ? splitAtExpected(fileName, code) : undefined,
    );
    if (cell && after && before?.around === after.around) {
      edited.overwrite(cell.getStart(), cell.end, after.expected);
      continue;
    }
    edited.remove(row.pos, row.end + (/^\s*,/.exec(text.slice(row.end))?.[0].length ?? 0));
    remaining--;
    if (revision) apart.push(revision.code);
  }
  return [...(remaining > 0 ? [edited.slice(statement.getStart(), endOf(statement))] : []), ...apart].join('\n\n');
}

function splitAtExpected(path: string, code: string): { expected: string; around: string } | undefined {
  const { body } = readTest(path, code);
  const expected = body.statements.length === 1 ? assertionOf(body.statements[0]!)?.node.arguments[0] : undefined;
  if (!expected) return undefined;
  const around = code.slice(body.getStart(), expected.getStart()) + code.slice(expected.end, body.end);
  return { expected: expected.getText(), around: squeezed(around) };
}
