import { createRequire } from 'node:module';
import { installationOf } from '@testwright/core/init';
import { detect, resolveCommand, type Agent } from 'package-manager-detector';

export interface NextSteps {
  packageManager: string;
  commands: string[];
}

/** The commands that finish the set-up and start a first run, in the words of the project's package manager. */
export async function nextStepsFor(root: string, usesNx: boolean, needsVitest: boolean): Promise<NextSteps> {
  const { name, agent } = (await detect({ cwd: root })) ?? { name: 'npm', agent: 'npm' as Agent };
  const missing = [
    ...(isInstalled('testwright', root) ? [] : ['path/to/testwright.tgz']),
    ...(needsVitest && !isInstalled('vitest', root) ? ['vitest'] : []),
  ];
  const start = usesNx ? ['nx', 'run-many', '-t', 'gen-tests'] : ['testwright', 'generate'];
  const { command, args } = resolveCommand(agent, 'execute-local', start)!;
  const commands = [
    ...(missing.length > 0 ? [(await installationOf(missing, root, [])).words] : []),
    [command, ...args],
  ];
  return { packageManager: name, commands: commands.map((words) => words.join(' ')) };
}

function isInstalled(name: string, root: string): boolean {
  try {
    return Boolean(createRequire(`${root}/`).resolve(`${name}/package.json`));
  } catch {
    return false;
  }
}
