import type { ScenarioPrinter } from '../../../engine/authors/scenarios/printer.ts';
import { printEntries, printPrimitive } from '../../../shared/print/literals.ts';
import type { Expr, Primitive } from '../../../shared/program.ts';
import { eventInit, type DomDetails, type DomTrace, type UserEvent } from '../scenario.ts';

/**
 * How tests are written with one framework's Testing Library. The worker's half is a `Renderer`.
 * An expression may start with `await`.
 */
export interface LibrarySyntax {
  /** The package that exports `screen` and `waitFor`. */
  library: string;
  /** An expression whose value has `container`, `rerender` and `unmount`. */
  render(printer: DomPrinter, props: Expr | undefined): string;
  rerender(printer: DomPrinter, props: Expr | undefined): string;
  /** An expression that fires `event` at the element that the code `target` finds. */
  fireEvent(printer: DomPrinter, event: UserEvent, target: string): string;
  /** An expression that runs `code`, and brings the screen up to date. */
  act(printer: DomPrinter, code: string): string;
  /** Statements that run `code`, if any, and await the promises that are pending. */
  settle(printer: DomPrinter, code?: string): string;
}

export type DomPrinter<Details extends DomDetails = DomDetails> = ScenarioPrinter<DomTrace, Details> & {
  syntax: LibrarySyntax;
};

export function withSyntax(printer: ScenarioPrinter, syntax: LibrarySyntax): DomPrinter {
  return Object.assign(printer as ScenarioPrinter<DomTrace, DomDetails>, { syntax });
}

export function fromLibrary(printer: DomPrinter, name: string): string {
  return printer.nameOf({ from: printer.syntax.library, name, local: name });
}

/** A call of `fireEvent` as DOM Testing Library defines it. */
export function printFireEvent(printer: DomPrinter, event: UserEvent, target: string): string {
  const print = (value: object | Primitive): string =>
    typeof value === 'object' && value
      ? printEntries(Object.entries(value).map(([name, each]) => [name, print(each as Primitive)]))
      : printPrimitive(value);
  const init = eventInit(event);
  return `${fromLibrary(printer, 'fireEvent')}.${event.type}(${target}${init ? `, ${print(init)}` : ''})`;
}
