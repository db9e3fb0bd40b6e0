import { relative } from 'node:path';
import { ts } from 'ts-morph';
import type { LookupKind, Subject, Vocabulary } from '../../shared/facts.ts';
import { manifestIn } from '../../shared/manifest.ts';
import { isParserName, wordsOf } from '../../shared/name-meanings.ts';
import { accessedKey, isAccess, operatorOf, walk } from '../../shared/syntax/nodes.ts';
import { patternOf } from '../mutation/instrument/operators/regex.ts';
import { packageRootOf } from '../project/doc-files.ts';
import { isEnv, variablesIn, type Variables } from './variables.ts';

const MAX_WORDS = 400;
const MAX_WORD_LENGTH = 90;
const TYPE_NAME = /^(string|number|object|function|undefined|boolean|symbol|bigint)$/;
const QUOTED = /`([^`\n]{1,60})`|"([^"\n]{1,60})"|(?<!\w)'([^'\n]{1,60})'/g;
/** By the call that looks something up. The first that matches applies. */
const LOOKUPS: [LookupKind, RegExp][] = [
  ['headers', /header\w*(\(\))?\)?\??\.(get|has)$/i],
  ['params', /(params|query|search)\w*\??\.(get|getAll|has)$/i],
  ['form', /(form|data|body)\w*(\(\))?\)?\??\.(get|getAll|has)$/i],
  ['selectors', /\.(querySelector(All)?|closest|matches)$/],
  ['attributes', /\.(get|has)Attribute$/],
];
const SELECTOR = /^[a-z>]*(\[[a-z-]+[\]=]|:(not|first|last|nth))/;
const cache = new WeakMap<ts.SourceFile, Found>();

type Found = Vocabulary & Variables;

/** The constants, keys and patterns of a file first, then those of the files that it imports. */
export function vocabularyOf(
  file: ts.SourceFile,
  imported: ts.SourceFile[],
  everythingImported: ts.SourceFile[],
): Vocabulary {
  const [own, ...others] = [file, ...imported].map(read) as [Found, ...Found[]];
  const merge = <T>(pick: (vocabulary: Vocabulary) => T[]): T[] => {
    const mine = pick(own);
    // Values from imported files are capped, so that the file's own are still drawn often.
    return [...new Set([...mine, ...others.flatMap(pick).slice(0, 20 + mine.length)])].slice(0, MAX_WORDS);
  };
  const all = [file, ...everythingImported].map(read);
  const env = [...new Set(all.flatMap((each) => each.env))];
  return {
    numbers: merge(({ numbers }) => numbers),
    strings: merge(({ strings }) => strings),
    keys: merge(({ keys }) => keys),
    patterns: merge(({ patterns }) => patterns),
    env,
    expectedEnv: env.filter(
      (name) =>
        all.some(({ demandedEnv }) => demandedEnv.includes(name)) ||
        all.every(({ checkedEnv }) => !checkedEnv.includes(name)),
    ),
    hasTypeGuards: own.hasTypeGuards,
    calls: [...new Set([own, ...others].flatMap(({ calls }) => calls!))],
    checkedTypes: [...new Set([own, ...others].flatMap(({ checkedTypes }) => checkedTypes!))],
    lookups: Object.fromEntries(
      [...LOOKUPS.map(([kind]) => kind), 'schemaFields' as const].map((kind) => [
        kind,
        merge(({ lookups }) => lookups![kind] ?? []),
      ]),
    ),
  };
}

export function topicsOf(path: string, subjects: Subject[]): string[] {
  const root = packageRootOf(path);
  const inPackage = relative(root, path).replace(/\.\w+$/, '');
  const names = [
    manifestIn(root).name ?? '',
    inPackage,
    ...subjects.flatMap(({ titles }) => titles).filter(isParserName),
  ];
  return [...new Set(wordsOf(names.join(' ')).split(' '))];
}

function read(file: ts.SourceFile): Found {
  const known = cache.get(file);
  if (known) return known;
  const found: Found = {
    numbers: [],
    strings: [],
    keys: [],
    patterns: [],
    calls: [],
    checkedTypes: [],
    lookups: {},
    hasTypeGuards: false,
    ...variablesIn(file),
  };
  walk(file, (node) => {
    if (ts.isImportDeclaration(node) || ts.isExportDeclaration(node)) return false;
    for (const doc of (node as { jsDoc?: ts.JSDoc[] }).jsDoc ?? []) {
      for (const match of doc.getText().matchAll(QUOTED)) found.strings.push((match[1] ?? match[2] ?? match[3])!);
    }
    if (ts.isThrowStatement(node)) {
      found.hasTypeGuards ||=
        ts.findAncestor(node, (outer) => ts.isIfStatement(outer) || ts.isDefaultClause(outer)) !== undefined;
      return false;
    }
    readNode(node, found);
    found.checkedTypes!.push(...typesCheckedBy(node));
    if (ts.isCallExpression(node) || ts.isNewExpression(node)) readCall(node, found);
    return true;
  });
  const unique = <T>(items: T[]): T[] => [...new Set(items)];
  const strings = unique(found.strings).filter((text) => text.length <= MAX_WORD_LENGTH);
  // Selectors are often kept in a list, and joined before use.
  if (found.calls!.includes('querySelectorAll'))
    (found.lookups!.selectors ??= []).push(...strings.filter((text) => SELECTOR.test(text)));
  const vocabulary = { ...found, numbers: unique(found.numbers), strings, keys: unique(found.keys) };
  cache.set(file, vocabulary);
  return vocabulary;
}

function typesCheckedBy(node: ts.Node): string[] {
  if (ts.isStringLiteral(node)) return /^(bigint|symbol)$/.test(node.text) ? [node.text] : [];
  if (!ts.isIdentifier(node)) return [];
  if (ts.isBinaryExpression(node.parent) && node.parent.right === node && operatorOf(node.parent) === 'instanceof')
    return [node.text];
  if (/^(isNaN|isFinite|NaN|Infinity)$/.test(node.text)) return ['Infinity'];
  // Code that remembers the objects which it has seen does so for the sake of cycles.
  return /^(seen|visited|refs|identities|WeakMap|WeakSet)$/.test(node.text) ? ['circular'] : [];
}

function readCall({ expression, arguments: args }: ts.CallExpression | ts.NewExpression, found: Vocabulary): void {
  const name = ts.isIdentifier(expression) ? expression.text : accessedKey(expression);
  if (name !== undefined) found.calls!.push(name);
  const sought = args?.[0];
  if (name === 'object' && sought && ts.isObjectLiteralExpression(sought))
    (found.lookups!.schemaFields ??= []).push(
      ...sought.properties.flatMap((each) => (each.name && ts.isIdentifier(each.name) ? each.name.text : [])),
    );
  if (!sought || !ts.isStringLiteralLike(sought) || !isAccess(expression)) return;
  const kind = LOOKUPS.find(([, pattern]) => pattern.test(expression.getText().slice(-MAX_WORD_LENGTH)))?.[0];
  if (kind)
    (found.lookups![kind] ??= []).push(...(kind === 'selectors' ? sought.text.split(/\s*,\s*/) : [sought.text]));
}

function readNode(node: ts.Node, found: Vocabulary): void {
  const pattern = node.parent && patternOf(node);
  if (pattern) found.patterns.push(pattern);
  else if (ts.isNumericLiteral(node))
    found.numbers.push(
      Number(node.text) * (operatorOf(node.parent) === '-' && ts.isPrefixUnaryExpression(node.parent) ? -1 : 1),
    );
  else if (
    (ts.isStringLiteralLike(node) || ts.isTemplateLiteralToken(node)) &&
    !TYPE_NAME.test(node.text) &&
    !isAccess(node.parent)
  )
    found.strings.push(node.text);
  else if (ts.isIdentifier(node) && /^(isNaN|NaN)$/.test(node.text)) found.numbers.push(Number.NaN);
  else if (ts.isIdentifier(node) && /^(isFinite|Infinity|(POSITIVE|NEGATIVE)_INFINITY)$/.test(node.text))
    found.numbers.push(Infinity, -Infinity);
  else if (ts.isPropertyAssignment(node) && 'text' in node.name && !ts.findAncestor(node, ts.isFunctionLike))
    found.strings.push(node.name.text);

  if (ts.isBindingElement(node) && ts.isObjectBindingPattern(node.parent) && !node.dotDotDotToken)
    found.keys.push((node.propertyName ?? node.name).getText());
  const key = accessedKey(node);
  if (key === undefined || !isAccess(node)) return;
  if (
    !isEnv(node.expression) &&
    !(ts.isCallExpression(node.parent) && node.parent.expression === node) &&
    !/^(length|env|prototype|[A-Z_]+)$/.test(key) &&
    !(key in Object.prototype) &&
    !key.startsWith('#')
  )
    found.keys.push(key);
}
