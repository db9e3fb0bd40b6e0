import type { Settings } from '../../shared/config/schema.ts';
import type { FileFacts, FunctionFacts } from '../../shared/facts.ts';
import type { ModulePlan } from '../../shared/mutation-plan.ts';
import type { SuspectedBug } from '../../shared/reports/generate.ts';
import type { Skeleton } from '../emit/skeleton.ts';
import type { Candidate } from '../gate/candidate.ts';
import type { Gate } from '../gate/gate.ts';
import type { Assessment } from '../mutation/assess.ts';
import type { Sandbox } from '../pool/sandbox.ts';
import type { ProjectRunner } from '../seams/test-runner.ts';

/** What an author gets for one source file. None of it depends on tests generated earlier, so a rerun repeats itself. */
export interface FileJob {
  /** The source's path within the project. */
  name: string;
  facts: FileFacts;
  /** The same file, to be driven through the exports of the modules that use it. */
  throughCallers(): FileFacts;
  /** Adds the values that the project's own tests and docs use. This runs those tests. */
  withProjectValues(facts: FileFacts): Promise<FileFacts>;
  functions: FunctionFacts[];
  plan: ModulePlan;
  /** The mutants that the hand-written tests leave alive. */
  alive: number[];
  /** What earlier authors got through the gate's screening. */
  earlier: Candidate[];
  /** Modules that import the source, one of which may have to load first. */
  entries: string[];
  loadEffects: string[];
  /** Only to decide whether paid work is needed at all. What an author writes must not depend on it. */
  assessment: Assessment;
  skeleton: Skeleton;
  gate: Gate;
  sandbox: Sandbox;
  runner: ProjectRunner;
  settings: Settings;
  signal: AbortSignal;
}

export interface Authored {
  /** Each has passed `Gate.screen`. */
  candidates: Candidate[];
  /** The mutants that it could kill only by pinning an accident. */
  setAside?: number[];
  suspectedBugs: SuspectedBug[];
  /** By function name, what kept the author from testing it. */
  obstacles: Map<string, { reason: string; next: string }>;
  enteredFunctions: number[];
}

export interface Author {
  write(job: FileJob): Promise<Authored>;
}
