import { fieldsOf } from '../../../engine/authors/scenarios/printer.ts';
import { holdsDirective } from '../../../shared/print/directives.ts';
import { printEntries } from '../../../shared/print/literals.ts';
import type { Expr } from '../../../shared/program.ts';
import { fromLibrary, printFireEvent, type DomPrinter, type LibrarySyntax } from '../../dom/engine/syntax.ts';
import { TESTING_LIBRARY } from '../scenario.ts';

const PLAIN_TEXT = /^[\w.,!?@:/#-]+( [\w.,!?@:/#-]+)*$/;
const CREATE_ELEMENT = { from: 'react', name: 'createElement', local: 'createElement' };
const NEEDS_REACT_IN_SCOPE = /\bReact\b.*(is not defined|UMD global|in scope)/;

export const REACT_SYNTAX: LibrarySyntax = {
  library: TESTING_LIBRARY,
  render: (printer, props) => `${fromLibrary(printer, 'render')}(${printElement(printer, printer.subject, props)})`,
  rerender: (printer, props) => `rerender(${printElement(printer, printer.subject, props)})`,
  fireEvent: printFireEvent,
  act: (printer, code) => `${fromLibrary(printer, 'act')}(() => { ${code}; })`,
  settle: (printer, code) =>
    `await ${fromLibrary(printer, 'act')}(${code ? `async () => { ${code}; }` : '() => Promise.resolve()'});`,
};

/** Under the classic JSX runtime the first round of tests fails, and the next is written without JSX. */
function allowsJsx({ testFile, rejections }: DomPrinter): boolean {
  return /\.[jt]sx$/.test(testFile) && !rejections.some((reason) => NEEDS_REACT_IN_SCOPE.test(reason));
}

/** `children` is code that replaces the prop of that name. */
export function printElement(printer: DomPrinter, type: string, props: Expr | undefined, children?: string): string {
  const { children: own, ...rest } = fieldsOf(props);
  const inner = children ?? (own && printer.print(own));
  const entries = Object.entries(rest);
  if (!allowsJsx(printer) || !/^[A-Z]|\./.test(type) || entries.some(([key]) => !/^[a-z][\w-]*$/i.test(key))) {
    const all = entries.map(([key, value]): [string, string] => [key, printer.print(value)]);
    return `${printer.nameOf(CREATE_ELEMENT)}(${type}, ${printEntries(inner ? [...all, ['children', inner]] : all)})`;
  }
  const plain = (value: Expr | undefined): string | undefined =>
    value?.kind === 'literal' &&
    typeof value.value === 'string' &&
    PLAIN_TEXT.test(value.value) &&
    !holdsDirective(value.value)
      ? value.value
      : undefined;
  const attributes = entries.map(([key, value]) => {
    const code = printer.print(value);
    return code === 'true' ? ` ${key}` : plain(value) ? ` ${key}="${plain(value)}"` : ` ${key}={${code}}`;
  });
  const opening = `<${type}${attributes.join('')}`;
  return inner ? `${opening}>${(!children && plain(own)) || `{${inner}}`}</${type}>` : `${opening} />`;
}
