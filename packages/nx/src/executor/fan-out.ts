import { resolve } from 'node:path';
import type { EngineEvent } from '@testwright/core';
import { TestwrightError } from '@testwright/core/client';
import pLimit from 'p-limit';
import { EnginePool } from './engine-pool.ts';
import { optionsSchema } from './options.ts';
import { runTask, type Outcome, type Task } from './run-task.ts';
import { sharedCaps } from './shared-caps.ts';

export interface Finished extends Outcome {
  task: Task;
  startTime: number;
  endTime: number;
}

export interface Batch {
  workspaceRoot: string;
  tasks: Task[];
  /** By task id, the tasks of this batch that must finish first. */
  dependencies: Record<string, string[]>;
  onEvent(event: EngineEvent): void;
  onFinished?(finished: Finished): void;
}

/** Runs the tasks side by side under shared caps. A task's failure is its result, and never a rejection. */
export function fanOut({ workspaceRoot, tasks, dependencies, onEvent, onFinished }: Batch): Promise<Finished[]> {
  const caps = sharedCaps(tasks.flatMap(({ options }) => optionsSchema.safeParse(options).data ?? []));
  const engines = new EnginePool(caps.turns);
  const inLane = pLimit(caps.workers);
  const started = new Map<Task, Promise<Finished>>();
  const planned: string[] = [];

  /** Presents the events of all projects as those of one run. */
  function relay({ project }: Task, event: EngineEvent): void {
    if (event.type === 'planned') {
      planned.push(...event.files);
      onEvent({ ...event, files: planned });
    } else if (event.type === 'warning') onEvent({ ...event, message: `${project}: ${event.message}` });
    else onEvent('source' in event ? { ...event, source: `${project}/${event.source}` } : event);
  }

  async function attempt(task: Task, earlier: Finished[]): Promise<Outcome> {
    const blocker = earlier.find(({ failure }) => failure);
    if (blocker) return { failure: 'not run', output: `Not run, because ${blocker.task.id} failed.` };
    try {
      checkOptions(task, tasks, workspaceRoot);
      return await runTask(task, { workspaceRoot, engines, onEvent: (event) => relay(task, event) });
    } catch (error) {
      return error instanceof TestwrightError
        ? { failure: error.code, output: `${error.message} [${error.code}]` }
        : { failure: 'crashed', output: (error as Error).stack ?? String(error) };
    }
  }

  async function run(task: Task): Promise<Finished> {
    const earlier = await Promise.all(tasks.filter(({ id }) => dependencies[task.id]?.includes(id)).map(resultOf));
    return inLane(async () => {
      const startTime = Date.now();
      const finished = { ...(await attempt(task, earlier)), task, startTime, endTime: Date.now() };
      onFinished?.(finished);
      return finished;
    });
  }

  function resultOf(task: Task): Promise<Finished> {
    if (!started.has(task)) started.set(task, run(task));
    return started.get(task)!;
  }

  return Promise.all(tasks.map(resultOf)).finally(() => engines.close());
}

function checkOptions(task: Task, batch: Task[], workspaceRoot: string): void {
  const [issue] = optionsSchema.safeParse(task.options).error?.issues ?? [];
  if (issue?.code === 'unrecognized_keys')
    throw new TestwrightError(
      'BAD_CONFIG',
      `${task.id} has no option "${issue.keys[0]}". Remove it, or correct it to one of: ${Object.keys(optionsSchema.shape).join(', ')}.`,
    );
  if (issue)
    throw new TestwrightError('BAD_CONFIG', `The option "${issue.path.join('.')}" of ${task.id}: ${issue.message}`);
  for (const key of ['patch', 'report'] as const) {
    const pathOf = ({ options }: Task): string | undefined => options[key] && resolve(workspaceRoot, options[key]);
    const rival = batch.find((other) => other !== task && pathOf(task) && pathOf(other) === pathOf(task));
    if (rival)
      throw new TestwrightError(
        'BAD_USAGE',
        `${task.id} and ${rival.id} would both write ${task.options[key]}. Put {projectName} in the "${key}" option.`,
      );
  }
}
