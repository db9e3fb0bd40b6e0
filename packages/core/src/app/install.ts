import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { isJavaScript } from '../analyse/exports.ts';
import type { Context } from '../engine/session.ts';
import { messageOf, TestwrightError } from '../errors.ts';
import type { GenerateRequest } from '../generate/generate.ts';
import { scheduleOf } from '../generate/schedule.ts';
import { installationOf, missingHelpers, type HelperPackage } from './helper-packages.ts';

/** Installs the helper packages that tests of the selected files need, and gives their names. */
export async function installHelpers(
  { project, workshop, emit, signal }: Context,
  request: GenerateRequest,
): Promise<HelperPackage[]> {
  const missing = new Set<HelperPackage>();
  for (const source of await scheduleOf(project, request, [])) {
    const test = project.testPaths.of(source);
    const open = await workshop();
    try {
      open.planOf(source);
    } catch {
      // Generating meets the same problem, and reports it.
      continue;
    }
    for (const { drive } of test ? (await open.analyse(source)).facts.subjects : [])
      for (const name of drive
        ? missingHelpers(drive.kind, source, !isJavaScript(test!.path), project.host.runner)
        : [])
        missing.add(name);
  }
  if (missing.size === 0) return [];

  const { words, cwd } = await installationOf([...missing], project.root);
  emit({ type: 'warning', message: `Installing helper packages with \`${words.join(' ')}\`.` });
  // On Windows a package manager is a script. Every word comes from our own lists.
  await promisify(execFile)(words[0]!, words.slice(1), {
    cwd,
    signal,
    shell: process.platform === 'win32',
    maxBuffer: 2 ** 26,
  }).catch((cause: unknown) => {
    throw new TestwrightError(
      'BAD_CONFIG',
      `${messageOf(cause).trim()}\nRun it yourself in ${cwd}, and then generate again.`,
      { cause },
    );
  });
  return [...missing];
}
