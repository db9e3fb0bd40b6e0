import { join, posix } from 'node:path';
import type { Tree } from '@nx/devkit';
import { slash } from '@testwright/core/client';
import { configStep, describeManualStep, nxSteps, vitePluginSteps, type InitStep } from '@testwright/core/init';
import { importDevkit } from '../devkit.ts';
import type { InitOptions } from './options.ts';

/** Sets a workspace up. Running it again changes nothing. */
export default async function init(tree: Tree, { projects = [] }: InitOptions): Promise<void> {
  const { logger, readProjectConfiguration } = await importDevkit();
  const inFolder = (folder: string, steps: InitStep[]): InitStep[] =>
    steps.map((step) => ({ ...step, file: posix.join(folder, step.file) }));
  const workspaceRoot = slash(tree.root);
  const steps = [await configStep(workspaceRoot), ...(await nxSteps(workspaceRoot))];
  for (const { root } of projects.map((name) => readProjectConfiguration(tree, name)))
    steps.push(...inFolder(root, await vitePluginSteps(slash(join(tree.root, root)))));
  for (const step of steps) {
    if ('text' in step) tree.write(step.file, step.text);
    else if (step.action !== 'keep') logger.warn(describeManualStep(step).join('\n'));
  }
}
