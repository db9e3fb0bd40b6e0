// Which statements of a test file are generated, and which are the user's. The text alone decides.
import MagicString from 'magic-string';
import { ts } from 'ts-morph';
import {
  BLOCK_MARK,
  isGeneratedComment,
  isGeneratedFile,
  markFor,
  predatesMarks,
  STATEMENT_MARK,
} from '../../shared/marks.ts';
import { hasIgnoreComment } from '../../shared/syntax/ignore.ts';
import { contains, parse } from '../../shared/syntax/nodes.ts';
import { commentsIn, digestOf } from './digest.ts';
import { HELPER_NAMES } from './helpers.ts';
import { blocksIn, calledName, generatedBlocksOf, lineEndingOf } from './test-file.ts';

/** How 0.1.0 named blocks and tests. */
const UNMARKED_BLOCK_TITLE = /^(\S+|[A-Z]+ \/\S*|\S+ \(setter\))$/;
const UNMARKED_TEST_TITLE =
  /^((\S+ )?(returns?|resolves?|yields?|holds?|throws?|rejects?)|creates|starts with|leaves|calls|does not|logs|completes|has|stores|gives|renders|shows|hides|emits|sets|passes|responds|[A-Z]+ \/\S*)(\s|$)/;

const PARAPHRASE =
  /^(throws|rejects) (?!""|(when|for|with|after) |\(case )|^(returns|resolves to) \S+ (if|on|unless|below|above|under|over|at|as|in|without|once|to) |^(returns|resolves to|throws|rejects)( \S+)? for (?!(true|false|null|undefined|async|new)\b)[a-z]+ [a-z]{2,}(?<!\band)\b/;

/** `presumed`: it stands in a file or block from 0.1.0, has no mark, and has the form that 0.1.0 wrote. */
export type Owner = 'generated' | 'presumed' | 'user';

/** A statement of a test file, at the top level or directly in a `describe`. */
export interface FilePart {
  statement: ts.Statement;
  /** The blocks around it. */
  titles: string[];
  /** A block has no mark. It is the user's only if nothing in it can be generated. */
  author: Owner;
  /** The user has put a comment inside it. For a block, between its statements. */
  hasUserComment: boolean;
  /** For a test. */
  name?: string;
  /** For a block. */
  children?: FilePart[];
}

export function partsOf(file: ts.SourceFile): FilePart[] {
  const isGenerated = isGeneratedFile(file.text);
  const blocks = new Set(generatedBlocksOf(file).map(({ statement }) => statement));
  const seen = new Set<string>();

  function read(statement: ts.Statement, titles: string[], isOpen: boolean, isOld: boolean): FilePart {
    const mayBeGenerated = isOpen && !hasIgnoreComment(statement);
    const [block] = blocksIn([statement]);
    if (block) {
      const { title, body } = block;
      const isStillOld = isOld && UNMARKED_BLOCK_TITLE.test(title);
      const isInChild = ({ pos }: ts.CommentRange): boolean =>
        body.statements.some((each) => pos >= each.getStart() && pos < endOf(each));
      return {
        statement,
        titles,
        author: mayBeGenerated ? 'generated' : 'user',
        hasUserComment: userCommentsIn(statement).some((comment) => !isInChild(comment)),
        children: body.statements.map((each) => read(each, [...titles, title], mayBeGenerated, isStillOld)),
      };
    }
    const name = testNameOf(statement);
    const comments = commentTextsIn(statement);
    const part: FilePart = { statement, titles, name, author: 'user', hasUserComment: comments.length > 0 };
    if (!mayBeGenerated) return part;
    const mark = markOf(statement)?.digest;
    if (mark === undefined) return isOld && hasUnmarkedForm(part) ? { ...part, author: 'presumed' } : part;
    const isIntact = mark === digestOf(statement, [...titles, ...comments]);
    const place = JSON.stringify([titles, name, mark]);
    // The second of two equal statements is a copy that the user made.
    if ((!isIntact && mark !== digestOf(statement, titles)) || seen.has(place)) return part;
    seen.add(place);
    return { ...part, author: 'generated', hasUserComment: !isIntact };
  }

  return file.statements.map((statement) => {
    const above = statement.getFullText();
    if (!isGenerated && blocks.has(statement)) return read(statement, [], true, predatesMarks(above));
    // Set-up that was added to a hand-written file is known by its mark.
    const isSetUp = testNameOf(statement) === undefined && blocksIn([statement]).length === 0;
    return read(statement, [], isGenerated || isSetUp, isGenerated && predatesMarks(file.text));
  });
}

export function flatten(parts: FilePart[]): FilePart[] {
  return parts.flatMap((part) => [part, ...flatten(part.children ?? [])]);
}

/** It is a test, or may declare some: a user's tests can stand in a loop or under `describe.each`. */
export function holdsTests({ statement }: FilePart): boolean {
  return contains(statement, (node) => ts.isExpressionStatement(node) && testNameOf(node) !== undefined);
}

export function hasHandWrittenTests(path: string, text: string): boolean {
  return flatten(partsOf(parse(path, text))).some(isHandWrittenTest);
}

/** A test file without its generated tests. Hooks and mocks stay, as the user's tests may lean on them. */
export function handWrittenPartOf(path: string, text: string): string {
  if (!isGeneratedFile(text) && !text.includes(BLOCK_MARK)) return text;
  const edited = new MagicString(text);
  const strip = (part: FilePart): void => {
    if (part.author === 'user') return;
    if (flatten([part]).some(isHandWrittenTest)) part.children!.forEach(strip);
    else if (holdsTests(part)) edited.remove(part.statement.getStart(), part.statement.end);
  };
  partsOf(parse(path, text)).forEach(strip);
  return edited.toString();
}

export interface MarkOptions {
  /** The statements replace ones that the user may have commented on, so their comments do not count as generated. */
  isRevision?: boolean;
  /** For a linter that allows no comment after code. A file that has its marks above keeps to that. */
  isAbove?: boolean;
}

/** `text` with a mark on each statement that `before` lacks. */
export function withMarks(path: string, before: string | undefined, text: string, options: MarkOptions = {}): string {
  const isAbove = options.isAbove || new RegExp(`^[ \\t]*${STATEMENT_MARK.source}`, 'im').test(before ?? '');
  const markable = (code: string): FilePart[] => flatten(partsOf(parse(path, code))).filter(needsMark);
  const keyOf = ({ statement, titles }: FilePart): string => digestOf(statement, titles) + testNameOf(statement);
  const old = markable(before ?? '').map(keyOf);
  const edited = new MagicString(text);
  for (const part of markable(text)) {
    const { statement, titles } = part;
    const index = old.indexOf(keyOf(part));
    if (index !== -1) {
      old.splice(index, 1);
      continue;
    }
    const digest = digestOf(statement, [...titles, ...(options.isRevision ? [] : commentTextsIn(statement))]);
    const known = markOf(statement);
    const end = lineEndOf(statement);
    const indent = /[ \t]*$/.exec(text.slice(text.lastIndexOf('\n', statement.getStart()), statement.getStart()))![0];
    if (known && (!isAbove || known.pos < statement.getStart() || known.end < end))
      edited.update(known.end - digest.length, known.end, digest);
    else if (isAbove) {
      if (known) edited.remove(text.slice(0, known.pos).trimEnd().length, known.end);
      edited.appendRight(statement.getStart(), markFor(digest) + lineEndingOf(text) + indent);
    }
    // With more code on its line, a mark would comment that out.
    else if (/^[ \t]*(\r?\n|$)/.test(text.slice(end))) edited.appendLeft(end, ` ${markFor(digest)}`);
  }
  return edited.toString();
}

export function markOf(statement: ts.Statement): { digest: string; pos: number; end: number } | undefined {
  const { text } = statement.getSourceFile();
  const above = ts.getLeadingCommentRanges(text, statement.pos) ?? [];
  for (const { pos, end } of [{ pos: endOf(statement), end: lineEndOf(statement) }, ...above.reverse()]) {
    const match = STATEMENT_MARK.exec(text.slice(pos, end));
    if (match) return { digest: match[1]!, pos: pos + match.index, end: pos + match.index + match[0].length };
  }
  return undefined;
}

/** Where a statement's code ends. In a style without semicolons, one that opens a later line is parsed as part of it. */
export function endOf(statement: ts.Statement): number {
  const last = statement.getLastToken();
  return last?.kind === ts.SyntaxKind.SemicolonToken && last.getFullText().includes('\n') ? last.pos : statement.end;
}

/** The end of a statement with the comments that follow it on its line. */
export function lineEndOf(statement: ts.Statement): number {
  const end = endOf(statement);
  return ts.getTrailingCommentRanges(statement.getSourceFile().text, end)?.at(-1)?.end ?? end;
}

export function userCommentsIn(node: ts.Node): ts.CommentRange[] {
  const { text } = node.getSourceFile();
  return commentsIn(node).filter(({ pos, end }) => !isGeneratedComment(text.slice(pos, end)));
}

/** Without the white space, which a formatter may change. */
export function commentTextsIn(node: ts.Node): string[] {
  const { text } = node.getSourceFile();
  return userCommentsIn(node).map(({ pos, end }) => text.slice(pos, end).replace(/\s/g, ''));
}

/** `const name = vi.fn()`, which says too little to be worth a mark. */
export function isBareMock(statement: ts.Statement): boolean {
  return /^const([\w$]+Mock\d*|mock[A-Z][\w$]*)=(vi\.hoisted\(\(\)=>)?(vi|jest|mock)\.fn\(\),?\)?;?$/.test(
    statement.getText().replace(/\s/g, ''),
  );
}

/** It only binds names of another module. */
export function isNamedImport(statement: ts.Statement): boolean {
  if (ts.isImportDeclaration(statement)) return statement.importClause !== undefined;
  return /^const [^=]+= require\([^)]+\);?$/.test(statement.getText());
}

function needsMark({ statement, children }: FilePart): boolean {
  return !children && !isNamedImport(statement) && !isBareMock(statement) && !ts.isEmptyStatement(statement);
}

function isHandWrittenTest(part: FilePart): boolean {
  return part.author === 'user' && !part.children && holdsTests(part);
}

function hasUnmarkedForm({ statement, titles, name }: FilePart): boolean {
  if (name !== undefined) {
    const hasLogic = contains(statement, (node) => ts.isIterationStatement(node, false) || ts.isIfStatement(node));
    return (
      titles.length > 0 &&
      (/^\w+\.todo\(/.test(statement.getText()) ||
        (UNMARKED_TEST_TITLE.test(name) && !hasLogic && !isInOwnWords(name, statement)))
    );
  }
  if (titles.length > 0) {
    const { expression } = statement as ts.ExpressionStatement;
    return /^(before|after)Each$/.test(calledName(statement) ?? '') && /\b(vi|cleanup)\b/.test(expression.getText());
  }
  if (ts.isFunctionDeclaration(statement)) return HELPER_NAMES.some((helper) => helper === statement.name?.text);
  return ts.isImportDeclaration(statement) ? !statement.importClause : statement.getText().startsWith('vi.mock(');
}

/** 0.1.0 titled a test by its values, so a title that paraphrases them is a person's. */
function isInOwnWords(name: string, statement: ts.Statement): boolean {
  const unquoted = name.replace(/"[^"]*"/g, '""');
  if (PARAPHRASE.test(unquoted)) return true;
  const stated = /^(?:returns|resolves to) (\S+)/.exec(name)?.[1];
  const checks = statement.getText().match(/\.to[A-Z]\w*\(.*/g) ?? [];
  const expected = checks.length === 1 ? /^\.toBe\((-?\d+(?:\.\d+)?|true|false)\)/.exec(checks[0]!)?.[1] : undefined;
  return stated !== undefined && expected !== undefined && stated !== expected;
}

function testNameOf(statement: ts.Statement): string | undefined {
  if (!/^(it|test)$/.test(calledName(statement) ?? '')) return undefined;
  const { expression } = statement as ts.ExpressionStatement;
  const title = ts.isCallExpression(expression) ? expression.arguments[0] : undefined;
  return title && ts.isStringLiteralLike(title) ? title.text : '';
}
