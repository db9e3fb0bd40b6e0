import { stringMeaningOf } from '../../shared/name-meanings.ts';
import { HOLE, type Expr, type Program } from '../../shared/program.ts';
import { isSecret, looksRandom } from '../../shared/stand-ins.ts';
import type { Secrets } from '../project/secrets.ts';

const MAX_TEXT_LENGTH = 400;
/** A shorter token is a parser's. */
const MAX_LEXEME_LENGTH = 3;
const WORD = /\p{L}+|\d+/gu;

/**
 * Makes holes of the values that a test must not repeat: secrets, and anything that is not made of the words and numbers
 * of `texts`, since that may come from the clock, from chance or from this machine. With no `texts`, the program was read
 * from source text, and only its secrets go.
 */
export function trustedIn(
  texts: string[] | undefined,
  secrets: Pick<Secrets, 'findIn' | 'isStandIn'>,
): (program: Program) => Program {
  // In source text, an escape such as `\n` runs into the word after it.
  const words = new Set(
    texts?.flatMap(
      (text) => text.replace(/(?<=\d)_(?=\d)|\\[nrt]/g, (part) => (part === '_' ? '' : ' ')).match(WORD) ?? [],
    ),
  );
  const isWritten = (text: string): boolean => !texts || (text.match(WORD) ?? []).every((word) => words.has(word));
  const isTrusted = (value: string, name: string): boolean =>
    value.length <= MAX_TEXT_LENGTH &&
    isWritten(value.replace(/^(\d{4}-\d\d-\d\d)T[\d:.]+Z$/, '$1')) &&
    !(value.length > MAX_LEXEME_LENGTH && /^(password|token|authorization)$/.test(stringMeaningOf(name) ?? '')) &&
    !isSecret(name, value) &&
    !(looksRandom(value) && !/^\d{4}-\d\d-\d\d|^[\d.]+$/.test(value)) &&
    !secrets.isStandIn(value) &&
    !secrets.findIn(value);
  const isTrustedPattern = (source: string): boolean =>
    (isWritten(source) || texts!.some((text) => text.includes(source))) &&
    !secrets.findIn(source.replace(/\\(?=\W)/g, ''));
  const visit = (node: Expr, name: string): Expr => {
    if (node.kind === 'literal')
      return /^(string|number|bigint)$/.test(typeof node.value) && !isTrusted(String(node.value), name) ? HOLE : node;
    if (node.kind === 'snippet' && secrets.findIn(node.print)) return HOLE;
    if (node.kind === 'regexp' && !isTrustedPattern(node.source)) return HOLE;
    if (node.kind === 'object' && !node.keys.every((key) => isTrusted(key, ''))) return HOLE;
    const nameAt = (index: number): string =>
      node.kind === 'object' ? node.keys[index]! : ('parameters' in node && node.parameters?.[index - 1]?.name) || name;
    const items = node.items.map((item, index) => visit(item, nameAt(index)));
    // A built-in's constructor has no slot that could be filled.
    const isBroken =
      items[0]?.kind === 'global' && node.kind !== 'array' && node.kind !== 'object' && items.includes(HOLE);
    return isBroken ? HOLE : { ...node, items };
  };
  return (program) => ({
    ...program,
    steps: program.steps.map((step) => ({ ...step, expr: { ...visit(step.expr, ''), slot: step.expr.slot } })),
    stubs: Object.fromEntries(Object.entries(program.stubs ?? {}).map(([key, stub]) => [key, visit(stub, '')])),
  });
}
