// Nx loads this with `require`, so nothing that it imports may use top-level await.
import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import type { ExecutorContext, TaskGraph, TaskResult } from '@nx/devkit';
import { withProgress } from '@testwright/cli/output/progress';
import { fanOut, type Finished } from './fan-out.ts';
import type { GenTestsOptions } from './options.ts';
import type { Task } from './run-task.ts';
import { summaryOf } from './summary.ts';

interface BatchResult {
  task: string;
  result: Pick<TaskResult, 'terminalOutput'> & { success: boolean; startTime: number; endTime: number };
}

/** One project in a process of its own, as with `--batch=false`. */
export default async function genTests(
  options: GenTestsOptions,
  context: ExecutorContext,
): Promise<{ success: boolean }> {
  const [project, target] = [context.projectName!, context.targetName!];
  const tasks = [taskOf(`${project}:${target}`, { project, target }, options, context)];
  const [finished] = await withProgress((onEvent) =>
    fanOut({ workspaceRoot: context.root, tasks, dependencies: {}, onEvent }),
  );
  console.log(finished!.output);
  return { success: !finished!.failure };
}

/** All the projects of a run in one process. Nx hears of each as soon as it is done. */
export async function* batch(
  { tasks: nxTasks, dependencies: mockTargets }: TaskGraph,
  optionsById: Record<string, GenTestsOptions>,
  _overrides: unknown,
  context: ExecutorContext,
): AsyncGenerator<BatchResult> {
  const tasks = Object.values(nxTasks).map(({ id, target }) => taskOf(id, target, optionsById[id]!, context));
  // Nx 22 lists ids, and Nx 24 edges.
  const idOf = (mockTarget: string | { id: string }): string =>
    typeof mockTarget === 'string' ? mockTarget : mockTarget.id;
  const dependencies = Object.fromEntries(Object.entries(mockTargets).map(([id, each]) => [id, each.map(idOf)]));
  const stream = new PassThrough({ objectMode: true });
  const onFinished = (finished: Finished): void => void stream.write(finished);
  const results = withProgress((onEvent) =>
    fanOut({ workspaceRoot: context.root, tasks, dependencies, onEvent, onFinished }),
  ).finally(() => stream.end());
  for await (const { task, failure, output, startTime, endTime } of stream as AsyncIterable<Finished>)
    yield { task: task.id, result: { success: !failure, terminalOutput: `${output}\n`, startTime, endTime } };
  console.log(summaryOf(await results));
}

function taskOf(
  id: string,
  { project, target }: { project: string; target: string },
  options: GenTestsOptions,
  context: ExecutorContext,
): Task {
  const { root, targets } = context.projectsConfigurations.projects[project]!;
  return { id, project, projectRoot: join(context.root, root), options, isCached: targets?.[target]?.cache === true };
}
