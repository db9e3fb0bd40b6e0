import MagicString from 'magic-string';
import { ts } from 'ts-morph';
import { BLOCK_COMMENT, isGeneratedFile } from '../../shared/marks.ts';
import { parse } from '../../shared/syntax/nodes.ts';
import type { TestCase } from '../../shared/test-case.ts';
import type { Format } from './formatter.ts';
import { groupsOf, printGroup, type Group } from './groups.ts';
import { extendImports, printImports, withImportsFormatted } from './imports.ts';
import type { Skeleton } from './skeleton.ts';
import { blocksIn, calledName, generatedBlocksOf, lineEndingOf, topLevelNamesOf, type Block } from './test-file.ts';

const USE = '__testwrightUse';

/** The formatter indents and wraps by depth, so the code is formatted inside that many blocks. Gives its lines. */
export async function formatNested(code: string, depth: number, format: Format): Promise<string[]> {
  const nested = `${'describe("", () => {\n'.repeat(depth)}${code}${'\n});'.repeat(depth)}\n`;
  const lines = (await format(nested)).trimEnd().split(/\r?\n/);
  return lines.slice(depth, lines.length - depth);
}

/** A formatted test file with `tests` in it: a new one, or `existing` with them added. */
export function withTests(
  existing: string | undefined,
  tests: TestCase[],
  skeleton: Skeleton,
  format: Format,
): Promise<string> {
  return existing === undefined ? format(skeleton.compose(tests)) : mergeInto(existing, tests, skeleton, format);
}

/** Adds tests to a file. Its text is only added to: nothing in it is moved or removed. */
async function mergeInto(existing: string, tests: TestCase[], skeleton: Skeleton, format: Format): Promise<string> {
  const file = parse(skeleton.testFile, existing);
  const edited = new MagicString(existing);
  const eol = lineEndingOf(existing);
  const added: string[] = [];

  async function insert(position: number, written: string, depth: number, gap: string): Promise<void> {
    const code = skeleton.translate(written);
    added.push(code);
    const lines = await formatNested(code, depth, format);
    edited.appendLeft(position, gap.replaceAll('\n', eol) + lines.join(eol));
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
    const end = before(block.body.end - 1);
    if (code) await insert(end, code, depth, block.body.statements.length > 0 ? '\n\n' : '\n');
    if (code && end === block.body.end - 1) edited.appendLeft(end, eol);
  }

  const blocks = generatedBlocksOf(file);
  for (const group of groupsOf(tests)) {
    const known = blocks.find(({ title }) => title === group.title);
    const ownHooks =
      known?.body.statements.filter((statement) => /^(before|after)Each$/.test(calledName(statement) ?? '')) ?? [];
    const hooks = skeleton.hooksFor(group.all, ownHooks.map((statement) => statement.getText()).join('\n'));
    if (known) await extend(known, group, 1, hooks);
    else
      await insert(
        before(existing.length),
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
      ts.isImportDeclaration(statement) || /^((vi|jest)\.mock|const [^=]+= require)\(/.test(statement.getText()),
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
