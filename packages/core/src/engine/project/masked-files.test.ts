import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Files } from '../../shared/files.ts';
import { standInFor } from '../../shared/stand-ins.ts';
import { parse, syntaxErrorOf } from '../../shared/syntax/nodes.ts';
import { MaskedFiles } from './masked-files.ts';
import { Secrets } from './secrets.ts';

const RUNS = { seed: 11, numRuns: 200 };

function maskedFilesOf(texts: Record<string, string>, ignored: string[] = []): MaskedFiles {
  const files = new Files();
  for (const [path, text] of Object.entries(texts)) files.pin(path, text);
  const masked = new MaskedFiles(files, new Secrets([]));
  masked.survey(Object.keys(texts), ignored);
  return masked;
}

function hiddenIn(text: string, path = '/p/a.tsx', ignored: string[] = []): string[] {
  const spans = maskedFilesOf({ [path]: text }, ignored).spansOf(path);
  return spans.map((span) => text.slice(...span));
}

test.each([
  ["const JWT_SECRET = '@';", 'my-jwt-value'],
  ["const SESSION_SECRET: string = '@' as const;", 'keyboard cat'],
  ["const JWT_SECRET = '@';", 'jwt-secret'],
  ["const DB_PASSWORD = '@';", 'MY_OWN_WORDS'],
  ["const RESET_SECRET = '@';", 'change-me'],
  ["const db = { password: '@' };", 'hunter2'],
  ["const db = { 'client_secret': `@` };", 'swordfish'],
  ["class A { #apiKey = '@'; }", 'made-up'],
  ["this.signingKey = Buffer.from('@', 'hex');", '00ff00ff'],
  ["const value = process.env.JWT_SECRET ?? '@';", 'changeme'],
  ["const value = env('DB_PWD', '@');", 'swordfish'],
  ["const { SMTP_PASS = '@' } = process.env;", 'swordfish'],
  ["const isAdmin = (user) => user.password === '@';", 'swordfish'],
  ["const GITHUB_TOKEN = '@';", 'made-up-for-this-test'],
  ["const STRIPE_KEY = '@';", 'made_up_4eC39HqLyjWDarj'],
  ["const API_KEYS = new Set(['@']);", 'made-up-0123456789'],
  ["const SECRETS = { mail: '@' };", 'swordfish'],
  ["const headers = { Authorization: '@' };", 'Bearer a1b2c3d4e5f6g7'],
  ["connect('@');", 'postgres://app:swordfish@db/shop'],
  ['const map = <Map apiKey="@" />;', 'swordfish'],
])('%s holds a secret', (code, value) => {
  expect(hiddenIn(code.replace('@', value))).toEqual([value]);
});

test.each([
  "const TOKEN_TYPES = ['identifier', 'punctuation-mark'], KEYS = ['ArrowLeft', 'F12'];",
  "const column = { key: 'name' }, primaryKey = 'customer_id', STORAGE_KEY = 'app_settings_v2';",
  "const AUTHOR = 'A. N. Other 1984', PASSIVE = 'passive-listener-01234', monkey = 'a1b2c3d4e5f6g7';",
  "const EOF_TOKEN = '<|endoftext|>', token = 'YYYY-MM-DD', QUERY_KEY = 'getUserByIdAndName';",
  "fetch(url, { credentials: 'same-origin' });",
  "const PASSWORD = 'password', API_KEY = 'x-api-key', RESET_PASSWORD = 'auth/reset-password';",
  "const errors = { password: 'Enter your password', apiKey: 'INVALID_KEY' }, schema = { password: 'string' };",
  `fail({ password: ["can't be blank"], oldPassword: 'incorrectOldPassword' });`,
  "const PASSWORD_HINT = 'eight or more', secretName = 'database', isText = typeof password === 'number';",
  "const KEY_CHARS = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789';",
])('%s holds none', (code) => {
  expect(hiddenIn(code)).toEqual([]);
});

test('a git-ignored file keeps only its structure', () => {
  const text = "import a from './a';\n// note\nexport default { 'host': 'db', pin: 123456, a };";
  expect(hiddenIn(text, '/p/local/a.ts', ['/p/local'])).toEqual(['// note', 'db', '123456']);
  expect(hiddenIn('{ "host": "db" }', '/p/a.json', ['/p/a.json'])).toEqual(['db']);
});

test('a secret has the same stand-in wherever it is repeated', () => {
  const masked = maskedFilesOf({ '/p/a.ts': "const SECRET = 'made-up-1';", '/p/b.ts': "check('made-up-1');" });
  expect(masked.read('/p/b.ts')).toBe(`check('${standInFor('made-up-1', 0)}');`);
});

test('stand-ins keep the length and the syntax of a file, and differ from the value and from each other', () => {
  const values = fc.string({
    unit: fc.oneof(fc.constantFrom(...'aZ0\\"\'`$/{\n'), fc.string({ unit: 'grapheme', maxLength: 1 })),
  });
  fc.assert(
    fc.property(values, fc.constantFrom('\n', '\r\n'), (tail, lineEnd) => {
      const literal = JSON.stringify(`made-up-9${tail}`);
      const [before, after] = [`\uFEFF// é${lineEnd}const SECRET = `, `;${lineEnd}use(SECRET);`];
      const masked = maskedFilesOf({ '/p/a.ts': before + literal + after });
      const texts = (['real', 'standIn', 'clone'] as const).map((view) => masked.read('/p/a.ts', view)!);
      expect(new Set(texts).size).toBe(3);
      expect(texts[0]).toBe(before + literal + after);
      for (const text of texts.slice(1)) {
        expect(text).toHaveLength(texts[0]!.length);
        expect(text.slice(0, before.length) + text.slice(-after.length)).toBe(before + after);
        expect(text).not.toContain('made');
        expect(syntaxErrorOf(parse('a.ts', text))).toBeUndefined();
      }
    }),
    RUNS,
  );
});

test('the stand-in for a URL or for hex digits is one too', () => {
  fc.assert(
    fc.property(fc.webUrl(), fc.uint8Array({ minLength: 8 }), fc.constantFrom(0, 1), (url, bytes, variant) => {
      expect(new URL(standInFor(url, variant)).protocol).toBe(new URL(url).protocol);
      expect(Buffer.from(standInFor(Buffer.from(bytes).toString('hex'), variant), 'hex')).toHaveLength(bytes.length);
    }),
    RUNS,
  );
});
