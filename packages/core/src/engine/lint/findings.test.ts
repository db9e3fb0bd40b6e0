import { expect, test } from 'vitest';
import { biomeFindings } from './findings.ts';

const TEXT = "const é = 'éé';\ndebugger;\n";

test.each([
  ['offsets in bytes', { message: [], description: 'No.', location: { span: [19, 28] } }],
  ['positions', { message: 'No.', location: { start: { line: 2, column: 1 }, end: { line: 2, column: 10 } } }],
])("Biome's findings are read with %s", (_, fields) => {
  const diagnostics = [{ category: 'lint/suspicious/noDebugger', severity: 'error', ...fields }];
  const [finding] = biomeFindings(JSON.stringify({ diagnostics }), TEXT);
  expect(finding).toMatchObject({ rule: 'lint/suspicious/noDebugger', message: 'No.', isError: true });
  expect(TEXT.slice(finding!.span!.start, finding!.span!.end)).toBe('debugger;');
});
