import { DEFAULT_RANDOM, FIXED_DATE } from '../../shared/fixtures.ts';
import { CLOCK, COLOUR_STUBS, isPrefix, MACHINE, RANDOM, variableOf } from '../../shared/outside-inputs.ts';
import type { Fixture } from '../../shared/print/fixtures.ts';
import { printKey, printPrimitive } from '../../shared/print/literals.ts';

/** What a stub gives an input unless a test needs something else. Most variables are unset. */
export function usualValueOf(input: string): unknown {
  return COLOUR_STUBS.get(input) ?? MACHINE[input]?.values[0];
}

/** The fixture that sets an outside input, if there is one. `moduleOf` gives the code for one of Node's modules. */
export function fixtureFor(input: string, value: unknown, moduleOf: (name: string) => string): Fixture | undefined {
  const name = variableOf(input);
  if (name !== undefined && !isPrefix(name)) return { kind: 'variable', name, value: value as string | undefined };
  if (input === CLOCK) return { kind: 'date', now: FIXED_DATE };
  if (input === RANDOM) return { kind: 'random', value: DEFAULT_RANDOM };
  const fact = MACHINE[input];
  if (!fact || fact.hasNoStub) return undefined;
  const [root, key, inner] = input.split('.') as [string, string, string?];
  const owner = root === 'process' ? root : moduleOf(root);
  const code = inner
    ? `Object.create(process.${key}, { ${inner}: { value: ${printData(value)} } })`
    : printData(value).replace('{', key === 'versions' ? '{ ...process.versions,' : '{');
  return { kind: 'result', owner, name: key, value: code, isGetter: fact.isProperty };
}

function printData(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(printData).join(', ')}]`;
  if (typeof value !== 'object' || value === null) return printPrimitive(value as string);
  const fields = Object.entries(value).map(([key, item]) => `${printKey(key)}: ${printData(item)}`);
  return `{ ${fields.join(', ')} }`;
}
