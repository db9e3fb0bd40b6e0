import { createRequire } from 'node:module';
import { detect, resolveCommand, type Agent, type Command } from 'package-manager-detector';

export interface NextSteps {
  packageManager: string;
  commands: string[];
}

/** The commands that finish the set-up and start a first run, in the words of the project's package manager. */
export async function nextStepsFor(root: string, usesNx: boolean): Promise<NextSteps> {
  const { name, agent } = (await detect({ cwd: root })) ?? { name: 'npm', agent: 'npm' as Agent };
  const spell = (command: Command, args: string[]): string => {
    const resolved = resolveCommand(agent, command, args)!;
    return [resolved.command, ...resolved.args].join(' ');
  };
  const nxVersion = usesNx ? versionOf('nx', root) : undefined;
  const wanted = {
    testwright: 'path/to/testwright.tgz',
    vitest: 'vitest@4',
    ...(nxVersion && { '@nx/devkit': `@nx/devkit@${nxVersion}` }),
  };
  const missing = Object.entries(wanted).flatMap(([dependency, spec]) => (versionOf(dependency, root) ? [] : spec));
  return {
    packageManager: name,
    commands: [
      ...(missing.length > 0 ? [spell('add', ['-D', ...missing])] : []),
      spell('execute-local', usesNx ? ['nx', 'run-many', '-t', 'gen-tests'] : ['testwright', 'generate']),
    ],
  };
}

function versionOf(dependency: string, root: string): string | undefined {
  try {
    return (createRequire(`${root}/`)(`${dependency}/package.json`) as { version: string }).version;
  } catch {
    return undefined;
  }
}
