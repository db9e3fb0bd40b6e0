import { fieldsOf } from '../../../engine/authors/scenarios/printer.ts';
import { holdsDirective } from '../../../shared/print/directives.ts';
import { printEntries } from '../../../shared/print/literals.ts';
import type { Expr } from '../../../shared/program.ts';
import { fromLibrary, printFireEvent, type DomPrinter, type LibrarySyntax } from '../../dom/engine/syntax.ts';
import { RENDER_OPTIONS, TESTING_LIBRARY, type ReactDetails } from '../scenario.ts';
import { ELEMENT } from './props.ts';

const PLAIN_TEXT = /^[\w.,!?@:/#-]+( [\w.,!?@:/#-]+)*$/;
const CREATE_ELEMENT = { from: 'react', name: 'createElement', local: 'createElement' };
const NEEDS_CHILDREN_PROP = /'children' is missing|No overload matches/;
const NEEDS_REACT_IN_SCOPE = /\bReact\b.*(is not defined|UMD global|in scope)/;

export const REACT_SYNTAX: LibrarySyntax = {
  library: TESTING_LIBRARY,
  render(printer, props) {
    const custom = printer.drive.collaborators![detailsOf(printer).wrappers.length];
    const options = printer.scenario[RENDER_OPTIONS];
    const render = custom ? printer.print(custom) : fromLibrary(printer, 'render');
    return mounting(printer, `${render}(${printTree(printer, props)}${options ? `, ${printer.print(options)}` : ''})`);
  },
  rerender: (printer, props) => `rerender(${printTree(printer, props)})`,
  fireEvent: printFireEvent,
  act: (printer, code) => `${fromLibrary(printer, 'act')}(() => { ${code}; })`,
  settle: (printer, code) =>
    `await ${fromLibrary(printer, 'act')}(${code ? `async () => { ${code}; }` : '() => Promise.resolve()'});`,
};

export function detailsOf(printer: DomPrinter): ReactDetails {
  return printer.drive.details as ReactDetails;
}

/** React goes on with a suspended render only inside an awaited `act`. */
export function mounting(printer: DomPrinter, code: string): string {
  return detailsOf(printer).suspends ? `await ${fromLibrary(printer, 'act')}(async () => ${code})` : code;
}

function printTree(printer: DomPrinter, props: Expr | undefined): string {
  if (!detailsOf(printer).isAsync) return printWrapped(printer, printElement(printer, printer.subject, props), true);
  const given = Object.keys(fieldsOf(props)).length > 0 ? printer.print(props!) : '';
  return printWrapped(printer, `await ${printer.subject}(${given})`);
}

/** `inner` inside the subject's wrappers. */
export function printWrapped(printer: DomPrinter, inner: string, isElement = false): string {
  return detailsOf(printer).wrappers.reduceRight(
    (code, key, at) =>
      printElement(printer, printer.print(printer.drive.collaborators![at]!), printer.scenario[key], {
        code,
        isJsx: (isElement || code !== inner) && code.startsWith('<'),
      }),
    inner,
  );
}

/** A store, a client or a promise, which must stay the same from one render to the next. */
function isShared(key: string, value: Expr): boolean {
  return (
    value.kind === 'call' || value.kind === 'new' || (value.kind === 'snippet' && /^(store|client|router)$/.test(key))
  );
}

export function declarationsFor(printer: DomPrinter): string[] {
  return detailsOf(printer)
    .wrappers.flatMap((key) => Object.entries(fieldsOf(printer.scenario[key])))
    .filter(([key, value]) => isShared(key, value))
    .map(([key, value]) => `const ${sharedName(key)} = ${printer.print(value)};`);
}

function sharedName(key: string): string {
  return `test${key[0]!.toUpperCase()}${key.slice(1)}`;
}

/** Under the classic JSX runtime the first round of tests fails, and the next is written without JSX. */
function allowsJsx({ testFile, rejections }: DomPrinter): boolean {
  return /\.[jt]sx$/.test(testFile) && !rejections.some((reason) => NEEDS_REACT_IN_SCOPE.test(reason));
}

/** `children` is given for a wrapper. */
function printElement(
  printer: DomPrinter,
  type: string,
  props: Expr | undefined,
  children?: { code: string; isJsx: boolean },
): string {
  const { children: own, ...rest } = fieldsOf(props);
  const print = (value: Expr, key = ''): string => {
    if (children && isShared(key, value)) return sharedName(key);
    const element = value.kind === 'function' && !value.throws ? value.items[0] : value;
    if (element?.kind !== 'snippet' || element.print !== ELEMENT || !allowsJsx(printer) || printer.isNamed(value))
      return printer.print(value);
    const [, tag, text] = element.items.map((item) => (item.kind === 'literal' ? String(item.value) : ''));
    return `${element === value ? '' : '() => '}<${tag}>${text}</${tag}>`;
  };
  const inner = children?.code ?? (own && print(own));
  const entries = Object.entries(rest);
  if (!allowsJsx(printer) || !/^[A-Z]|\./.test(type) || entries.some(([key]) => !/^[a-z][\w-]*$/i.test(key))) {
    const all = entries.map(([key, value]): [string, string] => [key, print(value, key)]);
    // Linters want children as an argument, which types forbid where that prop is required.
    const isProp = inner && printer.rejections.some((reason) => NEEDS_CHILDREN_PROP.test(reason));
    const given = isProp
      ? printEntries([...all, ['children', inner]])
      : printEntries(all) + (inner ? `, ${inner}` : '');
    return `${printer.nameOf(CREATE_ELEMENT)}(${type}, ${given})`;
  }
  const plain = (value: Expr | undefined): string | undefined =>
    value?.kind === 'literal' &&
    typeof value.value === 'string' &&
    PLAIN_TEXT.test(value.value) &&
    !holdsDirective(value.value)
      ? value.value
      : undefined;
  const attributes = entries.map(([key, value]) => {
    const code = print(value, key);
    return code === 'true' ? ` ${key}` : plain(value) ? ` ${key}="${plain(value)}"` : ` ${key}={${code}}`;
  });
  const opening = `<${type}${attributes.join('')}`;
  return inner
    ? `${opening}>${(children ? children.isJsx && inner : plain(own)) || `{${inner}}`}</${type}>`
    : `${opening} />`;
}
