import type { Primitive } from '../program.ts';
import type { Path, Snapshot } from '../snapshot.ts';
import { holdsDirective, stringWithoutDirectives } from './directives.ts';

const IDENTIFIER = /^[A-Za-z_$][\w$]*$/;
/** Characters that an editor would hide, reorder or mangle. */
const INVISIBLE = /[\p{C}\p{Zl}\p{Zp}\p{M}\uFFFD]|(?! )\p{Zs}/gu;

const RESERVED =
  /^(arguments|await|case|catch|class|const|default|delete|do|else|enum|eval|export|for|function|if|import|in|interface|let|new|package|private|public|return|static|super|switch|this|throw|typeof|var|void|while|with|yield|expect|vi|it|test|describe)$/;

/** A test may give a variable this name. */
export function isBindable(name: string): boolean {
  return IDENTIFIER.test(name) && !RESERVED.test(name);
}

export function printString(text: string): string {
  const escaped = JSON.stringify(text).replace(INVISIBLE, (character) => {
    const code = character.codePointAt(0)!.toString(16);
    return code.length > 4 ? `\\u{${code}}` : `\\u${code.padStart(4, '0')}`;
  });
  const requoted = escaped
    .slice(1, -1)
    .replace(/\\.|'/g, (match) => (match === '\\"' ? '"' : match === "'" ? "\\'" : match));
  return `'${stringWithoutDirectives(requoted)}'`;
}

/** `literal` is a pattern as `String` shows it. An escape within that would change its `source`. */
export function printRegExp(literal: string): string {
  if (!holdsDirective(literal)) return literal;
  const end = literal.lastIndexOf('/');
  return `new RegExp(${[literal.slice(1, end), literal.slice(end + 1)].filter(Boolean).map(printString).join(', ')})`;
}

export function printPrimitive(value: Primitive): string {
  if (typeof value === 'string') return printString(value);
  if (typeof value === 'bigint') return `${value}n`;
  return Object.is(value, -0) ? '-0' : String(value);
}

export function printKey(key: string): string {
  if (key === '__proto__') return `['${key}']`;
  return IDENTIFIER.test(key) ? key : printString(key);
}

export function printAccess(key: string | number, isOptional = false): string {
  if (typeof key === 'string' && IDENTIFIER.test(key)) return `${isOptional ? '?.' : '.'}${key}`;
  return `${isOptional ? '?.' : ''}[${/^(0|[1-9]\d{0,8})$/.test(String(key)) ? key : printPrimitive(key)}]`;
}

export function printEntries(entries: [string, string][]): string {
  const parts = entries.map(([key, value]) =>
    key === value && IDENTIFIER.test(key) && !/^(null|true|false)$/.test(key) ? key : `${printKey(key)}: ${value}`,
  );
  return parts.length === 0 ? '{}' : `{ ${parts.join(', ')} }`;
}

/** As `toHaveProperty` takes it. */
export function printPath(path: Path): string {
  const isSimple = path.every((key) => typeof key === 'number' || IDENTIFIER.test(key));
  return isSimple
    ? printString(
        path
          .map((key) => printAccess(key))
          .join('')
          .replace(/^\./, ''),
      )
    : `[${path.map(printPrimitive).join(', ')}]`;
}

/** A value that equals what the snapshot shows. What it cannot show whole becomes an asymmetric matcher. */
export function printSnapshot(snapshot: Snapshot, isSubset = false): string {
  const all = (items: Snapshot[]): string[] => items.map((item) => printSnapshot(item, isSubset));
  switch (snapshot.kind) {
    case 'primitive':
      return printPrimitive(snapshot.value);
    case 'close':
      return `expect.closeTo(${snapshot.value}, ${snapshot.digits})`;
    case 'longText':
      return `expect.stringContaining(${printString(snapshot.head)})`;
    case 'date':
      return `new Date(${Number.isNaN(snapshot.time) ? 'NaN' : printString(new Date(snapshot.time).toISOString().replace('.000', ''))})`;
    case 'regexp':
      return printRegExp(snapshot.text);
    case 'function':
      return 'expect.any(Function)';
    case 'opaque':
      return 'expect.anything()';
    case 'collection': {
      const items = all(snapshot.items);
      const members =
        snapshot.type === 'Set'
          ? items
          : items.flatMap((item, index) => (index % 2 === 0 ? [`[${item}, ${items[index + 1]}]`] : []));
      return `new ${snapshot.type}(${members.length > 0 ? `[${members.join(', ')}]` : ''})`;
    }
    case 'array': {
      if (snapshot.items.length < snapshot.length) return `expect.objectContaining({ length: ${snapshot.length} })`;
      const list = `[${all(snapshot.items).join(', ')}]`;
      if (snapshot.members) return `Object.assign(${list}, ${printSnapshot(snapshot.members, true)})`;
      return snapshot.type === 'Array'
        ? list
        : snapshot.type === 'Buffer'
          ? `Buffer.from(${list})`
          : `new ${snapshot.type}(${list})`;
    }
    case 'object': {
      const shown = snapshot.keys.flatMap((key, index): [string, string][] => {
        const item = snapshot.items[index]!;
        const isBlank =
          (item.kind === 'primitive' && item.value === undefined && !snapshot.unset?.includes(key)) ||
          (!snapshot.isPlain && item.kind === 'opaque');
        return isBlank ? [] : [[key, printSnapshot(item, isSubset)]];
      });
      const text =
        shown.length === 0 ? '{}' : `{ ${shown.map(([key, value]) => `${printKey(key)}: ${value}`).join(', ')} }`;
      if (snapshot.isPlain || isSubset) return text;
      return shown.length === 0 ? 'expect.anything()' : `expect.objectContaining(${text})`;
    }
  }
}
