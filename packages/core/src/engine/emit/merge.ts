import MagicString from 'magic-string';
import { ts } from 'ts-morph';
import { BLOCK_COMMENT, isGeneratedComment, isGeneratedFile } from '../../shared/marks.ts';
import { parse } from '../../shared/syntax/nodes.ts';
import type { TestCase } from '../../shared/test-case.ts';
import type { Format } from './formatter.ts';
import { groupsOf, printGroup, type Group } from './groups.ts';
import { extendImports, printImports, withImportsFormatted } from './imports.ts';
import { endOf, flatten, hasHandWrittenTests, lineEndOf, partsOf, withMarks } from './ownership.ts';
import { isPlaceholder } from './remove.ts';
import type { Skeleton } from './skeleton.ts';
import {
  argumentsOf,
  blocksIn,
  generatedBlocksOf,
  hooksIn,
  lineEndingOf,
  topLevelNamesOf,
  type Block,
} from './test-file.ts';

const USE = '__testwrightUse';

/** The formatter indents and wraps by depth, so the code is formatted inside that many blocks. Gives its lines. */
export async function formatNested(code: string, depth: number, format: Format): Promise<string[]> {
  const nested = `${'describe("", () => {\n'.repeat(depth)}${code}${'\n});'.repeat(depth)}\n`;
  const lines = (await format(nested)).trimEnd().split(/\r?\n/);
  return lines.slice(depth, lines.length - depth);
}

/** A formatted test file with `tests` in it: a new one, or `existing` with them added. */
export async function withTests(
  existing: string | undefined,
  tests: TestCase[],
  skeleton: Skeleton,
  format: Format,
): Promise<string> {
  const text = existing === undefined ? format(skeleton.compose(tests)) : mergeInto(existing, tests, skeleton, format);
  return withMarks(skeleton.testFile, existing, await text);
}

/** Adding the test would bring a module mock upon hand-written tests. */
export function wouldMockHandWritten(existing: string | undefined, test: TestCase, skeleton: Skeleton): boolean {
  if (existing === undefined || !skeleton.needsModuleMock(test)) return false;
  if (!isGeneratedFile(existing)) return true;
  // The user's tests in a generated file were written under the mocks that it has already.
  const addsMock = skeleton.preambleFor([test], existing).some((code) => /\bvi\.(mock|doMock)\(/.test(code));
  return addsMock && hasHandWrittenTests(skeleton.testFile, existing);
}

/** Adds tests to a file. Nothing in it is moved, and only a placeholder is removed. */
async function mergeInto(existing: string, tests: TestCase[], skeleton: Skeleton, format: Format): Promise<string> {
  const file = parse(skeleton.testFile, existing);
  const edited = new MagicString(existing);
  const eol = lineEndingOf(existing);
  const added: string[] = [];

  const placeholders = flatten(partsOf(file))
    .filter(isPlaceholder)
    .map(({ statement }) => statement);

  // Where the project runs tests concurrently, each generated block opts out.
  const options = /\{ concurrent[^}]*\}, /.exec(skeleton.translate("describe('', () => {});"))?.[0];

  async function printed(written: string, depth: number): Promise<string> {
    const code = skeleton.translate(written);
    added.push(code);
    return (await formatNested(code, depth, format)).join(eol);
  }

  async function insert(position: number, written: string, depth: number, gap: string): Promise<void> {
    edited.appendLeft(position, gap.replaceAll('\n', eol) + (await printed(written, depth)));
  }

  /** The end of the last line with text before `position`, which keeps a trailing comment with its statement. */
  const before = (position: number): number =>
    Math.max(existing.slice(0, position).trimEnd().length, existing.startsWith('\uFEFF') ? 1 : 0);

  async function extend(block: Block, group: Group, depth: number, hooks: string[]): Promise<void> {
    const inner = blocksIn(block.body.statements);
    const fresh: string[] = [];
    for (const child of group.groups) {
      const known = inner.find(({ title }) => title === child.title);
      if (known) await extend(known, child, depth + 1, []);
      else fresh.push(printGroup(child, skeleton.testFunction));
    }
    const code = [...hooks, ...group.tests.map((test) => skeleton.print(test)), ...fresh].join('\n\n');
    if (!code) return;
    const [, factory, ...rest] = argumentsOf(block.statement);
    if (options && rest.length === 0) edited.appendLeft(factory!.getStart(), options);
    const placeholder = placeholders.find(({ parent }) => parent === block.body);
    if (placeholder) {
      const end = lineEndOf(placeholder);
      const isBare = isGeneratedComment(existing.slice(endOf(placeholder), end));
      edited.update(
        placeholder.getStart(),
        isBare ? end : endOf(placeholder),
        (await printed(code, depth)).trimStart(),
      );
      return;
    }
    // A comment that closes the block stays there.
    const last = block.body.statements.at(-1);
    const end = last ? Math.max(last.end, lineEndOf(last)) : before(block.body.end - 1);
    await insert(end, code, depth, last ? '\n\n' : '\n');
    if (!/^[ \t]*\r?\n/.test(existing.slice(end))) edited.appendLeft(end, eol);
  }

  const blocks = generatedBlocksOf(file);
  const last = file.statements.at(-1);
  const endsInBlock = last && last === blocks.at(-1)?.statement;
  const endOfBlocks = endsInBlock ? Math.max(last.end, lineEndOf(last)) : before(existing.length);
  for (const group of groupsOf(tests)) {
    const known = blocks.find(({ title }) => title === group.title);
    const hooks = skeleton.hooksFor(group.all, known ? hooksIn(known) : '');
    if (known) await extend(known, group, 1, hooks);
    else
      await insert(
        endOfBlocks,
        `${isGeneratedFile(existing) ? '' : `${BLOCK_COMMENT}\n`}${printGroup(group, skeleton.testFunction, hooks)}`,
        0,
        '\n\n',
      );
  }

  const preamble = skeleton.preambleFor(tests, existing).map((code) => skeleton.translate(code));
  const declared = topLevelNamesOf(file);
  const wanted = skeleton
    .importsFor([...preamble, ...added].join('\n'))
    .filter(({ local }) => local === undefined || !declared.has(local));
  const top = [printImports(extendImports(file, edited, wanted), skeleton.dialect.isCommonJs), ...preamble]
    .filter(Boolean)
    .join('\n\n');
  const lastImport = file.statements.findLast(
    (statement) =>
      ts.isImportDeclaration(statement) ||
      /^((vi|jest)\.mock\(|const [^=]+= (require\(|await import\(|jest\.requireActual))/.test(statement.getText()),
  );
  if (top) {
    // Some formatters drop imports that nothing uses, so these are formatted with a statement that uses them.
    const lines = await formatNested(`${top}\n\n${USE}(${wanted.flatMap(({ local }) => local ?? [])});`, 0, format);
    const text = lines.join(eol).split(USE)[0]!.trimEnd();
    const start = file.statements[0]?.getStart();
    if (lastImport) {
      const end = ts.getTrailingCommentRanges(existing, lastImport.end)?.at(-1)?.end ?? lastImport.end;
      edited.appendLeft(end, eol + text);
    } else if (start === undefined) edited.prependLeft(before(existing.length), existing.trim() ? eol + text : text);
    else edited.appendLeft(start, text + eol + eol);
  }
  return withImportsFormatted(file, edited.toString(), format);
}
