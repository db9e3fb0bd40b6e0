import { ts } from 'ts-morph';
import { isSecret } from '../../shared/stand-ins.ts';
import { isTooDeep } from '../../shared/syntax/depth.ts';
import { accessedKey, parse, walk } from '../../shared/syntax/nodes.ts';

/** Spares most files a parse. */
const MAY_HOLD_SECRET =
  /(secret|pass|pwd|salt|pepper|key|token|credential|auth|bearer|jwt|cookie|dsn|webhook)[^;]{0,300}?['"`]|:\/\/[^/\s]*@/i;
const COMMENT = /\/\/.*|\/\*[^]*?\*\//g;
/** Calls that only change a value's form. */
const CONVERSION = /^(from|encode|atob|btoa|String|freeze|createSecretKey|Set)$/;
const PLURAL = /(secret|password|credential|key|token)s$/i;
const MIN_MEMBER_LENGTH = 8;

/** The part of a literal between its quotes. */
export interface SecretLiteral {
  start: number;
  end: number;
  value: string;
  /** False for a text that is private only because its file is git-ignored. */
  isNamed: boolean;
}

/** The strings that are named like secrets. In a git-ignored file, every other value and the comments too. */
export function secretLiteralsIn(path: string, text: string, isIgnored: boolean): SecretLiteral[] {
  if (!isIgnored && !MAY_HOLD_SECRET.test(text)) return [];
  const file = parse(path, text);
  if (isTooDeep(file)) return [];
  const found = new Map<number, SecretLiteral>();
  const add = (start: number, end: number, value: string, isNamed = false): void =>
    void found.set(start, { start, end, value, isNamed });
  walk(file, (node) => {
    if (isIgnored && !ts.isJsxText(node))
      for (const { index, 0: comment } of text.slice(node.pos, node.getStart()).matchAll(COMMENT))
        add(node.pos + index, node.pos + index + comment.length, comment);
    if (isIgnored && ts.isNumericLiteral(node) && /^\d{6,}$/.test(node.getText()))
      add(node.getStart(), node.end, node.text);
    if (!(ts.isStringLiteral(node) || ts.isTemplateLiteralToken(node)) || !isValue(node)) return;
    const [own = '', ...outer] = namesOf(node);
    const isNamed =
      isSecret(own, node.text) ||
      (node.text.length >= MIN_MEMBER_LENGTH && outer.some((name) => PLURAL.test(name) && isSecret(name, node.text)));
    const closing = ts.isTemplateHead(node) || ts.isTemplateMiddle(node) ? '${' : '`';
    if (isNamed || isIgnored) add(node.getStart() + 1, node.end - closing.length, node.text, isNamed);
  });
  return [...found.values()].sort((a, b) => a.start - b.start);
}

/** Not a key, a directive or a module's name, which the code's structure depends on. */
function isValue(node: ts.Node): boolean {
  const { parent } = node;
  if (ts.isCallExpression(parent)) return !/^(require|import)$/.test(parent.expression.getText());
  return !(
    (parent as ts.NamedDeclaration).name === node ||
    ts.isImportDeclaration(parent) ||
    ts.isExportDeclaration(parent) ||
    ts.isExternalModuleReference(parent) ||
    ts.isImportAttribute(parent) ||
    ts.isElementAccessExpression(parent) ||
    ts.isExpressionStatement(parent) ||
    (ts.isBinaryExpression(parent) && ts.isTypeOfExpression(parent.left))
  );
}

/** The names that a value goes by: its own, then those of the objects around it. */
function namesOf(node: ts.Node): string[] {
  const { parent } = node;
  if (ts.isPropertyAssignment(parent)) return [nameOf(parent.name), ...namesOf(parent.parent)];
  if (ts.hasOnlyExpressionInitializer(parent) || ts.isJsxAttribute(parent)) return [nameOf(parent.name)];
  if (ts.isBinaryExpression(parent)) {
    const other = parent.left === node ? parent.right : parent.left;
    const operator = parent.operatorToken.getText();
    if (/^([!=]==?|(\|\||\?\?)?=)$/.test(operator)) return [nameOf(other)];
    if (operator === '+') return namesOf(parent);
    // A fallback is named by the variable that it stands for, too.
    if (/^(\|\||\?\?)$/.test(operator))
      return isSecret(nameOf(other), textOf(node)) ? [nameOf(other)] : namesOf(parent);
    return [];
  }
  if (ts.isCallExpression(parent) || ts.isNewExpression(parent)) {
    const [first, second] = parent.arguments ?? [];
    if (first === node) return CONVERSION.test(nameOf(parent.expression)) ? namesOf(parent) : [];
    // As in `env('JWT_SECRET', 'fallback')` and `headers.set('Authorization', '...')`.
    return second === node && ts.isStringLiteral(first!) && /^[A-Z][\w-]+$/.test(first.text) ? [first.text] : [];
  }
  const isPassedOn =
    ts.isParenthesizedExpression(parent) ||
    ts.isAsExpression(parent) ||
    ts.isSatisfiesExpression(parent) ||
    ts.isArrayLiteralExpression(parent) ||
    ts.isConditionalExpression(parent) ||
    ts.isTemplateExpression(parent) ||
    ts.isTemplateSpan(parent) ||
    ts.isJsxExpression(parent);
  return isPassedOn ? namesOf(parent) : [];
}

function nameOf(node: ts.Node): string {
  return accessedKey(node) ?? textOf(node);
}

function textOf(node: ts.Node): string {
  return (node as { text?: string }).text ?? '';
}
