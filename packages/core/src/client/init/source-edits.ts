// Edits that only ever insert, so the rest of a user's file stays byte for byte.
import MagicString from 'magic-string';
import { ts } from 'ts-morph';

/** The new text of a file, which is the old one when nothing was missing. Undefined when no safe edit was found. */
export type Edited = string | undefined;

export function lineEndingOf(text: string): string {
  return text.includes('\r\n') ? '\r\n' : '\n';
}

export function propertyOf(object: ts.ObjectLiteralExpression, key: string): ts.ObjectLiteralElementLike | undefined {
  return object.properties.findLast(
    ({ name }) => name && (ts.isIdentifier(name) || ts.isStringLiteral(name)) && name.text === key,
  );
}

export class Insertions {
  readonly #file: ts.SourceFile;
  readonly #text: MagicString;

  constructor(file: ts.SourceFile) {
    this.#file = file;
    this.#text = new MagicString(file.text);
  }

  at(position: number, text: string): this {
    this.#text.appendLeft(position, text.replaceAll('\n', lineEndingOf(this.#file.text)));
    return this;
  }

  /** Starts a new line below `position`, leaving a comment that follows it where it is. */
  lineAfter(position: number, line: string): this {
    const comment = ts.getTrailingCommentRanges(this.#file.text, position)?.at(-1);
    return this.at(comment?.end ?? position, `\n${line}`);
  }

  /** Adds an item to an array or an object, laid out like its last one. */
  append(list: ts.ArrayLiteralExpression | ts.ObjectLiteralExpression, item: string): this {
    const items = ts.isArrayLiteralExpression(list) ? list.elements : list.properties;
    const last = items.at(-1);
    if (!last) return this.at(items.pos, ts.isArrayLiteralExpression(list) ? item : ` ${item} `);
    if (!items.hasTrailingComma) this.at(last.end, ',');
    const added = items.hasTrailingComma ? `${item},` : item;
    const isOnOwnLines = this.#file.text.slice(items.pos, items[0]!.getStart(this.#file)).includes('\n');
    if (!isOnOwnLines) return this.at(items.end, ` ${added}`);
    const lastLine = this.#file.text.slice(0, last.getStart(this.#file)).split('\n').at(-1)!;
    return this.lineAfter(items.end, /^[ \t]*/.exec(lastLine)![0] + added);
  }

  toString(): string {
    return this.#text.toString();
  }
}
