import type { GenerateReport } from '../../shared/reports/generate.ts';
import { checkOutputPath, saveOutput, type OutputKind } from './output-file.ts';

const PATCH: OutputKind = { noun: 'patch', starts: ['--- ', 'diff --git '] };

/** Call before the run: `--patch src/cart.ts` is an easy slip, and would replace a source file. */
export function checkPatchPath(path: string): void {
  checkOutputPath(path, PATCH);
}

/** Saves all that a dry run would write as one patch, which is empty when no test is missing. */
export function savePatch(path: string, { files }: GenerateReport): void {
  saveOutput(path, PATCH, files.map(({ patch = '' }) => patch).join(''));
}
