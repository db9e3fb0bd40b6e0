import { printKey, printString } from '../../shared/print/literals.ts';
import type { ImportLine } from './imports.ts';

/** Imports as declarations, which no compiler moves. `load` gives the expression for a quoted specifier. */
export function printImportsInPlace(lines: ImportLine[], load: (specifier: string) => string): string[] {
  return [...new Set(lines.map(({ specifier }) => specifier))].flatMap((specifier) => {
    const own = lines.filter((line) => line.specifier === specifier && line.local !== undefined);
    const named = own
      .filter(({ name }) => name !== '*')
      .map(({ name, local }) => (name === local ? local! : `${printKey(name!)}: ${local}`))
      .sort((a, b) => a.localeCompare(b, 'en'));
    const whole = own.filter(({ name }) => name === '*').map(({ local }) => local!);
    const targets = [...whole, ...(named.length > 0 ? [`{ ${named.join(', ')} }`] : [])];
    const call = `${load(printString(specifier))};`;
    return targets.length === 0 ? [call] : targets.map((target) => `const ${target} = ${call}`);
  });
}
