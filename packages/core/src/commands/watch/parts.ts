import { ts } from 'ts-morph';
import { blocksIn, calledName, topLevelNamesOf } from '../../engine/emit/test-file.ts';
import { hashOf } from '../../shared/files.ts';

/** A statement of a test file, at the top level or directly in a `describe`. */
export interface FilePart {
  statement: ts.Statement;
  /** The blocks around it. */
  titles: string[];
  /** Changes with any edit to it or to the comments at it. A block's key leaves out the statements inside. */
  key: string;
  /** For a test. */
  name?: string;
  /** For a block. */
  children?: FilePart[];
}

export function partsOf(file: ts.SourceFile, statements = file.statements, titles: string[] = []): FilePart[] {
  return statements.map((statement) => {
    const [block] = blocksIn([statement]);
    const inner = block?.body.statements;
    const own = inner
      ? file.text.slice(statement.pos, inner.pos) + file.text.slice(inner.end, statement.end)
      : statement.getFullText();
    const comments = (ts.getTrailingCommentRanges(file.text, statement.end) ?? []).map(({ pos, end }) =>
      file.text.slice(pos, end),
    );
    return {
      statement,
      titles,
      // Git may change the line endings of what is committed.
      key: hashOf(JSON.stringify([titles, own.replaceAll('\r', '').trim(), comments])),
      name: testNameOf(statement),
      children: block && partsOf(file, inner, [...titles, block.title]),
    };
  });
}

export function flatten(parts: FilePart[]): FilePart[] {
  return parts.flatMap((part) => [part, ...flatten(part.children ?? [])]);
}

export function testsOf(file: ts.SourceFile): FilePart[] {
  return flatten(partsOf(file)).filter(({ name }) => name !== undefined);
}

export function keyOfName(name: string): string {
  return `name ${name}`;
}

/** A key for each part of a file, and for each name that it imports or declares. */
export function keysOf(file: ts.SourceFile): Set<string> {
  return new Set([...flatten(partsOf(file)).map(({ key }) => key), ...[...topLevelNamesOf(file)].map(keyOfName)]);
}

function testNameOf(statement: ts.Statement): string | undefined {
  if (!/^(it|test)$/.test(calledName(statement) ?? '')) return undefined;
  const { expression } = statement as ts.ExpressionStatement;
  const title = ts.isCallExpression(expression) ? expression.arguments[0] : undefined;
  return title && ts.isStringLiteralLike(title) ? title.text : '';
}
