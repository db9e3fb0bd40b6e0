import MagicString from 'magic-string';
import { ts } from 'ts-morph';
import type { Format } from '../../engine/emit/formatter.ts';
import { withImportsFormatted } from '../../engine/emit/imports.ts';
import { formatNested } from '../../engine/emit/merge.ts';
import { helperNameOf, removeStatement, withoutUnused } from '../../engine/emit/remove.ts';
import { blocksIn, calledName, generatedBlocksOf, lineEndingOf, type Block } from '../../engine/emit/test-file.ts';
import { isGeneratedFile } from '../../shared/marks.ts';
import { cellsOf, readTest, type GeneratedTest } from './cases.ts';
import { assertionOf } from './record.ts';
import { squeezed, type RevisedTest } from './revise.ts';

/** The file with the revised tests in and the `pruned` ones out, or nothing if it was generated and holds no more. */
export async function rewritten(
  file: ts.SourceFile,
  revisions: Map<GeneratedTest, RevisedTest>,
  pruned: GeneratedTest[],
  format: Format,
): Promise<string | undefined> {
  const edited = new MagicString(file.text);
  const gone = new Set<ts.Statement>();
  const touched = [...revisions.keys(), ...pruned];
  for (const statement of new Set(touched.map((each) => each.statement))) {
    const own = touched.filter((each) => each.statement === statement);
    const code = own[0]!.row ? tableWith(statement, own, revisions) : revisions.get(own[0]!)?.code;
    if (!code) gone.add(statement);
    else {
      const lines = await formatNested(code.replaceAll('\r\n', '\n'), own[0]!.titles.length, format);
      edited.overwrite(statement.getStart(), statement.end, lines.join(lineEndingOf(file.text)).trimStart());
    }
  }

  const sweep = ({ statement, body }: Block): void => {
    blocksIn(body.statements).forEach(sweep);
    const isSpent = (each: ts.Statement): boolean =>
      gone.has(each) || /^(before|after)Each$/.test(calledName(each) ?? '');
    if (body.statements.some((each) => gone.has(each)) && body.statements.every(isSpent)) gone.add(statement);
  };
  generatedBlocksOf(file).forEach(sweep);
  const holdsTests = (each: ts.Statement): boolean =>
    !gone.has(each) && !ts.isImportDeclaration(each) && calledName(each) !== 'vi' && !helperNameOf(each);
  if (isGeneratedFile(file.text) && !file.statements.some(holdsTests)) return undefined;
  for (const statement of gone) removeStatement(edited, statement, gone);
  return withImportsFormatted(file, withoutUnused(file, edited.toString()), format);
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
  return [...(remaining > 0 ? [edited.slice(statement.getStart(), statement.end)] : []), ...apart].join('\n\n');
}

function splitAtExpected(path: string, code: string): { expected: string; around: string } | undefined {
  const { body } = readTest(path, code);
  const expected = body.statements.length === 1 ? assertionOf(body.statements[0]!)?.node.arguments[0] : undefined;
  if (!expected) return undefined;
  const around = code.slice(body.getStart(), expected.getStart()) + code.slice(expected.end, body.end);
  return { expected: expected.getText(), around: squeezed(around) };
}
