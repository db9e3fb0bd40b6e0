import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, expect, test } from 'vitest';
import { printString } from '../../shared/print/literals.ts';
import { Secrets } from './secrets.ts';

const LONG = `made-up-${'0123456789'.repeat(50)}`;
const folder = mkdtempSync(join(tmpdir(), 'my prôject '));
writeFileSync(
  join(folder, '.env.local'),
  `\uFEFFDB_PASS="it's made up"\r\nSIGNING_KEY=${LONG}\r\nCOLOUR=turquoise\r\nTENANT=Turquoise Ltd\r\n`,
);
writeFileSync(join(folder, '.env.example'), 'API_KEY=your-key-here');
const secrets = new Secrets([folder]);
afterAll(() => rmSync(folder, { recursive: true }));

test.each([
  ['a value with a quote', "it's made up", 'a secret'],
  ['the start of a long value', LONG.slice(0, 60), 'a secret'],
  ["the project's path", join(folder, 'src'), 'a path or name of this machine'],
  ["the project's URL", pathToFileURL(folder).href, 'a path or name of this machine'],
  ['an ordinary setting', 'turquoise', undefined],
  ['a placeholder', 'your-key-here', undefined],
])('%s in a test', (_, value, found) => {
  expect(secrets.findIn(`expect(read()).toBe(${printString(value)});`)).toBe(found);
});

test.each([
  ['cut short', `${LONG.slice(0, 30)}…`],
  ['in base64', btoa(`user:${LONG}`)],
  ['in hex', Buffer.from(LONG).toString('hex')],
  ['in upper case', LONG.toUpperCase()],
  ['in a URL', encodeURIComponent("it's made up")],
  ['that is a plain word', 'Turquoise Ltd'],
])("a value %s is redacted in a failure's message", (_, printed) => {
  const { tests } = secrets.redactFailuresIn({ tests: [{ failure: { message: `expected '${printed}' to be 1` } }] });
  expect(tests[0]!.failure.message).toMatch(/^expected '.{0,8}\[secret\].{0,4}' to be 1$/);
});

test("a value is redacted in a test's title", () => {
  const { tests } = secrets.redactFailuresIn({ tests: [{ titles: ['sign', `accepts ${LONG}`] }] });
  expect(tests[0]!.titles).toEqual(['sign', 'accepts [secret]']);
});

test("the shell's values are redacted in titles and failures", () => {
  const run = { titles: ['runs on build-seven.corp'], failure: { message: "expected 'build-seven.co…' to be 'a'" } };
  expect(secrets.redactFailuresIn(run, ['build-seven.corp'])).toEqual({
    titles: ['runs on [secret]'],
    failure: { message: "expected '[secret]…' to be 'a'" },
  });
});
