import type { Drive, FileFacts } from '../../shared/facts.ts';
import type { Primitive } from '../../shared/program.ts';

/** The worker's half of a framework. The engine's half is the `FrameworkAdapter` of the same name. */
export interface WorkerFramework {
  name: string;
  /** Globals that its libraries set anew each time, and whose change therefore pollutes no later test. */
  volatileGlobals?: string[];
  /** Loads the project's own copy of the framework. Called before the source loads, and with real timers. */
  open(facts: FileFacts): ScenarioDriver | Promise<ScenarioDriver>;
}

/** Runs scenarios on the subjects of one file. */
export interface ScenarioDriver<Trace = unknown> {
  /** The test of the latest run may set the date but must not fake the timers, as a server needs them. */
  readonly needsRealTimers?: boolean;
  /** What the latest run cost, in runs of a small call. */
  readonly effort?: number;
  /** What the latest run did, even if it threw. Plain data, from which the adapter prints the test. */
  readonly trace: Trace;
  /** Gives all that a test could assert afterwards, and leaves nothing behind for the next run. */
  run(subject: DrivenValue, scenario: unknown): Promise<object>;
}

/** A subject as loaded. */
export interface DrivenValue {
  drive: Drive;
  value: unknown;
  /** The values of `drive.collaborators`. */
  collaborators: unknown[];
  /** Given when the search wants to know what could be done after the scenario's last action. */
  scout?: Scout;
}

/** Collects the actions that runs of one subject have made possible, so that the search tries each once. */
export interface Scout {
  knows(key: string): boolean;
  /** `fields` are those of one more item in the scenario's list of actions. */
  offer(key: string, fields: Record<string, Primitive>): void;
}
