import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Lines } from '../../shared/lines.ts';
import { annotationsOf } from './annotations.ts';
import type { Digest, Finding } from './digest.ts';
import { markdownOf } from './markdown.ts';

const hostile = fc.string({ unit: fc.constantFrom('`', '```', '\n', '\r', '%', '::', ',', '<b>', '@x', 'a', ' ') });
const SEEDED = { seed: 1, numRuns: 200 };

function digestOf(findings: Finding[]): Digest {
  return {
    command: 'score',
    root: '/app',
    summary: [],
    sections: [{ title: 'Found', level: 'warning', findings }],
    files: [],
  };
}

test('an annotation is one line that decodes to its message', () => {
  fc.assert(
    fc.property(hostile, hostile, (name, message) => {
      const env = { GITHUB_ACTIONS: 'true', GITHUB_WORKSPACE: '/app' };
      const [line] = annotationsOf(digestOf([{ file: `${name}.ts`, message }]), env);
      const [, file, text] = /^::warning file=([^,:\r\n]*),title=Found::(.*)$/.exec(line!)!;
      expect([file, text].map((part) => decodeURIComponent(part!))).toEqual([`${name}.ts`, message]);
    }),
    SEEDED,
  );
});

test('no text closes its Markdown fence', () => {
  fc.assert(
    fc.property(hostile, hostile, (message, detail) => {
      const markdown = markdownOf(digestOf([{ file: 'a.ts', message, detail: [detail] }]));
      const fence = /^(`{3,})diff$/m.exec(markdown)![1]!;
      expect(markdown.split(fence)).toHaveLength(3);
    }),
    SEEDED,
  );
});

test('Markdown fits a pull request comment, and says what it left out', () => {
  const finding = { file: 'a.ts', message: 'x'.repeat(1000), detail: ['- a', '+ b'] };
  const markdown = markdownOf(digestOf(Array.from({ length: 5000 }, () => finding)));
  expect(markdown.length).toBeLessThan(60_000);
  expect(markdown).toContain(`And ${5000 - markdown.match(/^a\.ts /gm)!.length} more`);
});

test('a one-line diff shows the change, however far into a long expression it lies', () => {
  const text = `${'first && '.repeat(30)}\r\n  second && last`;
  const diff = new Lines(text).diffOf({ start: 0, end: text.length, replacement: text.replace('&& last', '|| last') });
  expect(diff).toEqual([
    expect.stringMatching(/^- ….{1,120} second && last$/),
    expect.stringMatching(/^\+ ….* \|\| last$/),
  ]);
});
