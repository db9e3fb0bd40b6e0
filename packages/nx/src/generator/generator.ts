import type { Tree } from '@nx/devkit';
import { configStep, describeManualStep, nxSteps, vitePluginSteps, type Read } from '@testwright/core/init';
import { importDevkit } from '../devkit.ts';
import type { InitOptions } from './options.ts';

/** Sets a workspace up. Running it again changes nothing. */
export default async function init(tree: Tree, { projects = [] }: InitOptions): Promise<void> {
  const { logger, readProjectConfiguration } = await importDevkit();
  const read: Read = (file) => (tree.isFile(file) ? tree.read(file, 'utf-8')! : undefined);
  const steps = [
    configStep(read),
    ...nxSteps(read),
    ...projects.flatMap((name) => vitePluginSteps(read, readProjectConfiguration(tree, name).root)),
  ];
  for (const step of steps) {
    if ('text' in step) tree.write(step.file, step.text);
    if (step.action === 'manual') logger.warn(describeManualStep(step).join('\n'));
  }
}
