import { compiledCodeOf } from '../../../host/worker/compile-once.ts';
import type { Touch } from '../../../shared/jobs/touch.ts';
import { codeAt } from '../../runtime/guards/files.ts';
import { seenTouches, watchTouches } from '../../runtime/guards/touches.ts';
import { retireWorker } from '../../runtime/pollution.ts';

const NAME = String.raw`[\p{L}\d_$]+`;
const AT_NEW = new RegExp(String.raw`^new\s+(?:\(0,\s*)?(?:${NAME}\s*\.\s*)*(${NAME})`, 'u');
const AT_NAME = new RegExp(`^(${NAME})`, 'u');
const BEFORE_ARGUMENTS = new RegExp(String.raw`(${NAME})["'\])?.\s]*$`, 'u');
const REACH = 200;

/** Runs a search, and adds how the code touched the outside on the way. */
export async function observed<T extends object>(search: () => Promise<T>): Promise<T & { touches: Touch[] }> {
  watchTouches();
  const output = await search();
  const touches = seenTouches().map(({ call, ...rest }) => ({
    ...rest,
    call: call && { file: call.file, callee: calleeAt(call.file, call.position) },
  }));
  // A package may keep what it has read, and the next file's search would then see nothing.
  if (!('loadFailure' in output) && touches.some(({ files }) => files.length > 0)) retireWorker();
  return { ...output, touches };
}

/** V8 places a call at its `new`, at the name that it calls, or else at its arguments. */
function calleeAt(file: string, position: number): string {
  const code = compiledCodeOf(file) ?? codeAt(file);
  const after = code.slice(position, position + REACH);
  const before = code.slice(Math.max(0, position - REACH), position);
  return (AT_NEW.exec(after) ?? AT_NAME.exec(after) ?? BEFORE_ARGUMENTS.exec(before))?.[1] ?? '';
}
