import { expect, test } from 'vitest';
import { call, construct, free, globalName, HOLE, object, type Expr } from '../../shared/program.ts';
import { trustedIn } from './trusted.ts';

const TEXT = String.raw`const base = 'https://shop.test'; order({ url, note, total, at, password, id }, 1_500, 'one\ntwo', '2023-05-06', 'hunter', 'k9x2m4p7q1w8e5r3', 'from-env', /^a\tb$/)`;
const secrets = { isStandIn: () => false, findIn: (text: string) => (text === 'from-env' ? 'a secret' : undefined) };

const pattern = (source: string): Expr => ({ kind: 'regexp', source, flags: '', items: [] });

function trusted(name: string, value: Expr): Expr {
  const expr = call(globalName('order'), object([[name, value]]));
  return trustedIn([TEXT], secrets)({ steps: [{ id: 0, expr }], flavour: 'number' }).steps[0]!.expr.items[1]!.items[0]!;
}

test.each([
  ['a text that is put together from written words', 'url', free('https://shop.test/one')],
  ['a text with an escape', 'note', free('one\ntwo')],
  ['a number with a separator', 'total', free(1500)],
  ['a written pattern', 'note', pattern(String.raw`^a\tb$`)],
  ['a written date', 'at', construct('Date', free('2023-05-06T00:00:00.000Z'))],
])('%s is kept', (_, name, value) => {
  expect(trusted(name, value)).toEqual(value);
});

test.each([
  ['a password', 'password', free('hunter')],
  ['a text that looks like a key', 'note', free('k9x2m4p7q1w8e5r3')],
  ['a known secret', 'note', free('from-env')],
  ['a pattern made of a path', 'note', pattern(String.raw`\/home\/ada`)],
  ['a pattern made of a secret', 'note', pattern(String.raw`from\-env`)],
  ['a generated id', 'id', free('order-81')],
  ['a timestamp', 'at', free(1_790_000_000_000)],
  ["the day's date", 'at', construct('Date', free('2031-02-03T00:00:00.000Z'))],
])('%s becomes a hole', (_, name, value) => {
  expect(trusted(name, value)).toEqual(HOLE);
});
