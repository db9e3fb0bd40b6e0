import { ts } from 'ts-morph';
import type { Dialect } from '../../engine/emit/dialect.ts';
import type { WorkerProfile } from '../../engine/pool/sandbox.ts';
import type { TestFile } from '../../engine/project/discover.ts';
import type { Toolchain } from '../../engine/toolchain.ts';
import { withCases, type GeneratedTest } from './cases.ts';

/** One test file, as the steps of an update see it. */
export interface UpdateContext {
  toolchain: Toolchain;
  test: TestFile;
  /** The file that its generated tests are about, unless that is gone. */
  source: string | undefined;
  file: ts.SourceFile;
  cases: GeneratedTest[];
  dialect: Dialect;
  /** Its relative specifiers that lead nowhere. */
  lostModules: string[];
  profile: WorkerProfile;
  signal: AbortSignal;
}

/** A file's text in a form that loads, with each of `cases` as `codeOf` gives it or else skipped. */
export function runnableText(
  { file, cases, lostModules }: Pick<UpdateContext, 'file' | 'cases' | 'lostModules'>,
  codeOf: (each: GeneratedTest) => string | undefined,
): string {
  const edited = withCases(file, cases, codeOf);
  for (const statement of file.statements.filter(ts.isImportDeclaration))
    if (lostModules.includes((statement.moduleSpecifier as ts.StringLiteral).text))
      edited.remove(statement.getStart(), statement.end);
  return edited.toString();
}
