import pLimit from 'p-limit';
import type { Context } from '../../engine/session.ts';
import { problemOf } from '../../shared/file-problem.ts';
import type { AnalysedFile, AnalyseReport } from '../../shared/reports/generate.ts';
import type { Request } from '../../shared/requests.ts';

export type AnalyseRequest = Request;

/** Reports the facts, the strategy and the unprotected mutants of each function. Writes nothing. */
export async function analyse(
  { project, toolchain, emit, signal }: Context,
  request: AnalyseRequest,
): Promise<AnalyseReport> {
  const sources = project.select(request.paths, request.cwd);
  const { assess, mutantsOf } = await import('../../engine/mutation/assess.ts');
  const { ignoredImportOf } = await import('../../engine/project/ignored-imports.ts');
  emit({ type: 'planned', files: sources.map((source) => project.nameOf(source)) });

  async function analyseFile(source: string): Promise<AnalysedFile> {
    const test = project.testPaths.of(source);
    const base = { source: project.nameOf(source), testFile: test && project.nameOf(test.path) };
    emit({ type: 'file-started', source: base.source });
    try {
      const { functions, plan, missing, ignoredTests } = await assess(
        await toolchain(),
        source,
        test,
        test && project.files.read(test.path),
        signal,
      );
      const unprotected = new Set(missing);
      const described = functions.map(({ fn, ...facts }) => {
        const mutants = mutantsOf(plan, fn);
        return {
          ...facts,
          mutants: mutants.length,
          unprotected: mutants.filter((mutant) => unprotected.has(mutant)).length,
        };
      });
      const problem = missing.length > 0 ? (await ignoredImportOf(project, source))?.problem : undefined;
      return { ...base, problem, functions: described, ignoredTests };
    } catch (error) {
      signal.throwIfAborted();
      return { ...base, problem: problemOf(error), functions: [], ignoredTests: [] };
    } finally {
      emit({ type: 'file-finished', source: base.source });
    }
  }

  return { root: project.root, files: await pLimit(project.settings.workers).map(sources, analyseFile) };
}
