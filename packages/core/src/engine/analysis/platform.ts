import { ts } from 'ts-morph';
import { ANY, STRING, type Shape } from '../../shared/facts.ts';
import type { Field, ShapeId } from '../../shared/field.ts';
import { isBuiltinType } from '../../shared/builtin-types.ts';
import { imported } from '../../shared/program.ts';
import { contains } from '../../shared/syntax/nodes.ts';

const PLATFORM_TYPES = /\/node_modules\/(typescript|@types\/node|undici-types)\//;
/** What an untyped value may turn out to be. */
const CANDIDATES = [
  'Date',
  'Map',
  'Set',
  'RegExp',
  'URL',
  'Headers',
  'AbortSignal',
  'Uint8Array',
  'Response',
  'Request',
  'ReadableStream',
  'HTMLElement',
];
const MIN_SHARE = 0.6;

/** A package may declare its own type under a built-in's name, such as Response. */
function platformNameOf(type: ts.Type): string | undefined {
  const symbol = type.symbol as ts.Symbol | undefined;
  const isPlatform = symbol?.declarations?.some((node) => PLATFORM_TYPES.test(node.getSourceFile().fileName));
  return isPlatform ? symbol!.name : undefined;
}

export function builtinNameOf(type: ts.Type): string | undefined {
  const name = platformNameOf(type);
  return name !== undefined && isBuiltinType(name) && !nodeClassOf(type) ? name : undefined;
}

/** Node has its own `ReadableStream`, and its streams and emitters must be imported. */
export function nodeClassOf(type: ts.Type): 'Readable' | 'PassThrough' | 'EventEmitter' | undefined {
  const name = platformNameOf(type) ?? '';
  if (name === 'EventEmitter') return name;
  if (!/^((Read|Writ)able(Stream)?|Duplex|Transform|PassThrough|Stream)$/.test(name) || !type.getProperty('on'))
    return undefined;
  return name.startsWith('Readable') ? 'Readable' : 'PassThrough';
}

export function nodeShapeOf(name: NonNullable<ReturnType<typeof nodeClassOf>>, add: (shape: Shape) => ShapeId): Shape {
  const from = name === 'EventEmitter' ? 'node:events' : 'node:stream';
  const made = { name, shape: add({ kind: 'constant', value: imported({ from, name, local: name }) }) };
  if (name !== 'Readable') return { kind: 'snippet', run: '($0) => new $0()', print: 'new $0()', items: [made] };
  const chunk = add({
    kind: 'union',
    options: [add({ kind: 'builtin', name: 'Buffer', arguments: [] }), STRING],
    isOrdered: true,
  });
  const chunks = { name: 'data', shape: add({ kind: 'array', item: chunk }) };
  return { kind: 'snippet', run: '($0, $1) => $0.from($1)', print: '$0.from($1)', items: [made, chunks] };
}

/** The built-in type that has most of the members which untyped code uses, a method that it calls among them. */
export function builtinWith(checker: ts.TypeChecker, fields: Field[], shapes: Shape[]): Shape | undefined {
  const isCalled = ({ shape: id }: Field): boolean => {
    const shape = shapes[id]!;
    return shape.kind === 'object' && shape.calls.length > 0;
  };
  let best: { name: string; count: number } | undefined;
  for (const name of CANDIDATES) {
    const symbol = checker.resolveName(name, undefined, ts.SymbolFlags.Type, false);
    const type = symbol && checker.getDeclaredTypeOfSymbol(symbol);
    const shared = fields.filter((field) => type?.getProperty(field.name));
    const isTelling = shared.some((field) => isCalled(field) && (shared.length > 1 || /[A-Z]/.test(field.name)));
    if (isTelling && shared.length >= fields.length * MIN_SHARE && shared.length > (best?.count ?? 0))
      best = { name, count: shared.length };
  }
  return (
    best && {
      kind: 'builtin',
      name: best.name.replace('HTML', ''),
      arguments: /Map|Set/.test(best.name) ? [STRING, ANY] : [],
    }
  );
}

/** The file's functions are given elements, which only a DOM can make. */
export function takesElements(file: ts.SourceFile): boolean {
  return contains(file, (node) =>
    ts.isTypeReferenceNode(node)
      ? /^HTML\w*Element$/.test(node.typeName.getText())
      : ts.isPropertyAccessExpression(node) &&
        /^(querySelector(All)?|classList|getBoundingClientRect)$/.test(node.name.text),
  );
}
