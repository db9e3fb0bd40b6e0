import { join } from 'node:path';
import { projectRootOf, TestwrightError } from '@testwright/core/client';
import {
  agentSteps,
  configStep,
  describeManualStep,
  existingConfigOf,
  manifestOf,
  nxSteps,
  readerOf,
  refusePlugNPlay,
  unsupportedNxOf,
  usesVitest,
  viteConfigsOf,
  vitePluginSteps,
  type InitStep,
} from '@testwright/core/init';
import { writeFileSync } from 'atomically';
import colors from 'picocolors';
import { printReport, section } from '../output/print.ts';
import { modelFromFlags, type InitFlags } from './choices.ts';
import { interview } from './interview.ts';
import { nextStepsFor, type NextSteps } from './next-steps.ts';

interface InitReport extends NextSteps {
  root: string;
  dryRun: boolean;
  steps: InitStep[];
}

export async function runInit(flags: InitFlags): Promise<void> {
  const root = projectRootOf(process.cwd());
  refusePlugNPlay(root);
  const read = readerOf(root);
  const holds = (...files: string[]): boolean => files.some((file) => read(file) !== undefined);
  const hasViteConfig = viteConfigsOf(read).length > 0;
  if (!hasViteConfig && !holds('package.json', 'project.json'))
    throw new TestwrightError(
      'BAD_USAGE',
      `There is no package.json in or above ${root}. Run this in a project's folder.`,
    );

  // A new Vitest config at the root of a monorepo would take over from those of its projects.
  const isMonorepo =
    manifestOf(read).workspaces !== undefined ||
    holds('nx.json') ||
    /^packages:/m.test(read('pnpm-workspace.yaml') ?? '');
  const needsVitest = (hasViteConfig || !isMonorepo) && (await usesVitest(root));
  const hasNx = flags.nx && holds('nx.json');
  const unsupportedNx = hasNx ? unsupportedNxOf(read) : undefined;
  const offered = {
    plugin: flags.plugin && (hasViteConfig || needsVitest),
    nx: hasNx && !unsupportedNx,
    agent: Boolean(flags.agent),
  };
  const isInteractive = process.stdin.isTTY && process.stdout.isTTY && !flags.yes && !flags.json;
  const { plugin, nx, agent, model } = isInteractive
    ? await interview(flags, offered, existingConfigOf(read) !== undefined, root)
    : { ...offered, model: await modelFromFlags(flags, root) };

  const steps = [
    await configStep(root, model),
    ...(plugin ? await vitePluginSteps(root) : []),
    ...(nx ? await nxSteps(root) : []),
    ...(agent ? await agentSteps(root) : []),
    ...(unsupportedNx ? [unsupportedNx] : []),
  ];
  for (const step of steps) if ('text' in step && !flags.dryRun) writeFileSync(join(root, step.file), step.text);
  printReport(
    { root, dryRun: Boolean(flags.dryRun), steps, ...(await nextStepsFor(root, nx, needsVitest)) },
    flags,
    describeInit,
  );
}

function describeInit({ steps, commands, dryRun }: InitReport, isVerbose: boolean): string[] {
  const verbs = dryRun ? { create: 'Would create', edit: 'Would update' } : { create: 'Created', edit: 'Updated' };
  return [
    ...steps.flatMap((step) => {
      if (step.action === 'manual' || step.action === 'skip')
        return describeManualStep(step).map((line) => colors.yellow(line));
      if (step.action === 'keep') return `${step.file} needs no change.`;
      const text = isVerbose ? step.text.trimEnd().split('\n') : [];
      return [`${colors.green(verbs[step.action])} ${step.file}`, ...text.map((line) => colors.dim(`    ${line}`))];
    }),
    ...section('Next', commands),
  ];
}
