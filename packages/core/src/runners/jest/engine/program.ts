import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import { wordsOf } from '../../engine/script.ts';

/** Commands that hand Jest a config of their own. Each starts a process for this script, which a confined run cannot. */
const WRAPPERS: Record<string, string[]> = {
  'react-scripts': ['react-scripts/scripts/test.js'],
  craco: ['@craco/craco/dist/scripts/test.js', '@craco/craco/scripts/test.js'],
  'react-app-rewired': ['react-app-rewired/scripts/test.js'],
};
const WRAPPED = new RegExp(`\\b(${Object.keys(WRAPPERS).join('|')}) test\\b`);

export interface JestProgram {
  /** The script that runs Jest in its own process. */
  program: string;
  /** It is not Jest's own script, and may not bear a second run. */
  isWrapped: boolean;
  /** What selects the project's config on its command line. */
  args: string[];
  /** The config file that the test script names. */
  configFile: string | undefined;
}

export function jestProgramOf(root: string, script: string): JestProgram {
  const wrapper = WRAPPED.exec(script)?.[1];
  const words = wordsOf(script, wrapper ? WRAPPED : /\bjest\b/).flatMap((word) => word.split(/(?<=^--\w+)=/));
  const valueOf = (flag: RegExp): string | undefined => words.find((_, index) => flag.test(words[index - 1] ?? ''));
  const [named, environment] = [valueOf(/^(-c|--config)$/), valueOf(/^--env$/)];
  const configFile = named && resolve(root, named);
  return {
    program: firstInstalled(root, wrapper ? WRAPPERS[wrapper]! : ['jest/bin/jest']),
    isWrapped: wrapper !== undefined,
    args: [
      ...(configFile ? ['--config', configFile] : []),
      ...(environment ? [`--env=${environment}`] : []),
      ...(wrapper ? ['--watchAll=false'] : []),
    ],
    configFile,
  };
}

function firstInstalled(root: string, [first, ...others]: string[]): string {
  try {
    return createRequire(join(root, 'package.json')).resolve(first!);
  } catch (error) {
    if (others.length === 0) throw error;
    return firstInstalled(root, others);
  }
}
