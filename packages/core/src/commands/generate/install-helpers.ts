import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { installationOf, missingHelpers } from '../../engine/project/helper-packages.ts';
import { loadAdapters } from '../../engine/seams/framework.ts';
import type { Context } from '../../engine/session.ts';
import type { Toolchain } from '../../engine/toolchain.ts';
import { messageOf, TestwrightError } from '../../shared/errors.ts';
import type { Subject } from '../../shared/facts.ts';
import { isJavaScript } from '../../shared/paths.ts';
import type { GenerateRequest } from '../../shared/requests.ts';
import { scheduleOf } from './schedule.ts';

/** Installs the runner and the helper packages that tests of the selected files need, and gives their names. */
export async function installHelpers(
  { project, toolchain, emit, signal }: Context,
  request: GenerateRequest,
): Promise<string[]> {
  const missing = new Set(project.runner.missingPackages);
  for (const source of await scheduleOf(project, request, [])) {
    const test = project.testPaths.of(source);
    if (test && (await project.obstacleFor(source, test))) continue;
    const open = await toolchain();
    // Generating meets the same problem, and reports it for that file alone.
    const subjects = await subjectsOf(open, source).catch(() => []);
    for (const { drive } of test ? subjects : [])
      for (const name of drive ? missingHelpers(drive.needs, source, !isJavaScript(test!.path), project.runner) : [])
        missing.add(name);
  }
  if (missing.size === 0) return [];

  const { words, cwd } = await installationOf([...missing], project.root, await loadAdapters(project.frameworks));
  const [manager, ...args] = words as [string, ...string[]];
  // On Windows a package manager is a script. Every word comes from our own lists.
  const run = (given: string[]): Promise<unknown> =>
    promisify(execFile)(manager, given, { cwd, signal, shell: process.platform === 'win32', maxBuffer: 2 ** 26 });
  if (!(await run(['--version']).catch(() => signal.throwIfAborted()))) {
    const message =
      `The project uses ${manager}, which is not installed or does not start, so ${[...missing].join(', ')} could not be added. ` +
      `Install it (\`npm install -g ${manager}\`), and then generate with --install again.`;
    if (project.runner.missingPackages?.length) throw new TestwrightError('BAD_CONFIG', message);
    emit({ type: 'warning', message: `${message} This run writes the tests that need no new package.` });
    return [];
  }
  emit({ type: 'warning', message: `Installing what the tests need with \`${words.join(' ')}\`.` });
  await run(args).catch((cause: unknown) => {
    throw new TestwrightError(
      'BAD_CONFIG',
      `${messageOf(cause).trim()}\nRun it yourself in ${cwd}, and then generate again.`,
      { cause },
    );
  });
  return [...missing];
}

async function subjectsOf(toolchain: Toolchain, source: string): Promise<Subject[]> {
  toolchain.planOf(source);
  return (await toolchain.analyse(source)).facts.subjects;
}
