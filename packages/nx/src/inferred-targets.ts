import { posix } from 'node:path';
import type { CreateNodes, TargetConfiguration } from '@nx/devkit';
import { JEST_CONFIGS, PATCH_FOLDER, VITE_CONFIGS } from '@testwright/core/client';
import { projectTester } from './real-projects.ts';

export interface PluginOptions {
  /** The target that writes tests. By default, `gen-tests`. */
  targetName?: string;
  /** The cacheable target that makes a patch. By default, the first name followed by `-patch`. */
  patchTargetName?: string;
}

const EXECUTOR = 'testwright:gen-tests';

/** Gives the targets to every project that has a Vite, Vitest or Jest config. */
export const createNodes: CreateNodes<PluginOptions> = [
  `**/{${[...JEST_CONFIGS, ...VITE_CONFIGS].join(',')}}`,
  (configFiles, options, { workspaceRoot, nxJsonConfiguration }) => {
    const { targetName = 'gen-tests', patchTargetName = `${targetName}-patch` } = options ?? {};
    const isProject = projectTester(workspaceRoot);
    // What the tests need built first, new tests need too.
    const dependsOn = [nxJsonConfiguration.targetDefaults?.test ?? []].flat()[0]?.dependsOn;
    const targets = (): Record<string, TargetConfiguration> => ({
      [targetName]: { ...writingTarget(), dependsOn },
      [patchTargetName]: { ...patchTarget(), dependsOn },
    });
    const configByFolder = new Map(configFiles.map((file) => [posix.dirname(file), file]));
    return [...configByFolder]
      .filter(([folder]) => isProject(folder))
      .map(([folder, file]) => [file, { projects: { [folder]: { targets: targets() } } }]);
  },
];

/** Never cached: restoring its files would undo what people have edited since. The engine has its own cache. */
function writingTarget(): TargetConfiguration {
  return {
    executor: EXECUTOR,
    cache: false,
    outputs: [],
    metadata: { description: 'Writes the unit tests that the project lacks.', technologies: ['vitest'] },
  };
}

function patchTarget(): TargetConfiguration {
  return {
    executor: EXECUTOR,
    cache: true,
    options: { patch: `${PATCH_FOLDER}/{projectName}/tests.patch`, report: `${PATCH_FOLDER}/{projectName}/report.md` },
    outputs: ['{options.patch}', '{options.report}'],
    inputs: [
      // A workspace's `default` may leave out tests, on which the patch depends.
      '{projectRoot}/**/*',
      'default',
      '^default',
      // Settings, shared Vite configs and the formatter's rules.
      ...['*.config.*', '.*rc', '.*rc.*', '.editorconfig', 'tsconfig*.json', 'biome.json*', 'package.json'].map(
        (glob) => `{workspaceRoot}/${glob}`,
      ),
      { env: 'TESTWRIGHT_BASE_URL' },
      { env: 'TESTWRIGHT_MODEL' },
    ],
    metadata: { description: 'Puts the unit tests that the project lacks in a patch.', technologies: ['vitest'] },
  };
}
