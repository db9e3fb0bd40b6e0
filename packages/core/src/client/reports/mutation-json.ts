import { Lines } from '../../shared/lines.ts';
import type { Digest, MutatedFile, ShownMutant } from './digest.ts';

export const JSON_START = '{"framework":{"name":"Testwright"}';

const STATUSES: Record<ShownMutant['status'], string> = {
  killed: 'Killed',
  timeout: 'Timeout',
  survived: 'Survived',
  'not covered': 'NoCoverage',
  'not judged': 'Ignored',
};

/** The report in the format of mutation-testing-report-schema. */
export function mutationJsonOf({ files }: Digest): string {
  const killers = [...new Set(files.flatMap(({ mutants }) => mutants.flatMap(({ killedBy }) => killedBy ?? [])))];
  const testIds = new Map(killers.map((killer, index) => [killer, String(index)]));
  const testFiles = new Map<string, { tests: { id: string; name: string }[] }>();
  for (const [killer, id] of testIds) {
    const [file = '', ...titles] = killer.split(' > ');
    if (!testFiles.has(file)) testFiles.set(file, { tests: [] });
    testFiles.get(file)!.tests.push({ id, name: titles.join(' > ') || 'the file as a whole' });
  }
  return JSON.stringify({
    framework: { name: 'Testwright' },
    schemaVersion: '2',
    thresholds: { high: 80, low: 60 },
    files: Object.fromEntries(files.map((file, index) => [file.source, fileResultOf(file, index, testIds)])),
    testFiles: testFiles.size > 0 ? Object.fromEntries(testFiles) : undefined,
  });
}

function fileResultOf({ source, text, mutants }: MutatedFile, fileId: number, testIds: Map<string, string>): object {
  const lines = new Lines(text);
  return {
    language: /\.[cm]?tsx?$/.test(source) ? 'typescript' : 'javascript',
    source: text.replace(/^\uFEFF/, ''),
    mutants: mutants.map(({ operator, start, end, replacement, status, killedBy, description }, index) => ({
      id: `${fileId}.${index}`,
      mutatorName: operator,
      replacement,
      location: { start: lines.positionOf(start), end: lines.positionOf(end) },
      status: STATUSES[status],
      killedBy: killedBy === undefined ? undefined : [testIds.get(killedBy)],
      description,
    })),
  };
}
