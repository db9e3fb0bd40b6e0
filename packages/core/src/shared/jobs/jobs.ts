import type { Program } from '../program.ts';
import type { ScenarioDraft } from '../scenarios.ts';
import type { Baseline, BaselineInput } from './baseline.ts';
import type { DifferentialFailure, DifferentialInput, DifferentialOutput } from './differential.ts';
import type { Failure } from './failure.ts';
import type { KillInput, KillOutput, MutantRunnerInput } from './kill.ts';
import type { RecordInput, SuiteObservation } from './record.ts';
import type { Draft, Exploration, ExploreInput, RefineInput } from './search.ts';
import type { RecordCallsInput } from './seeds.ts';
import type { StabilityInput, StabilityOutput } from './stability.ts';
import type { Touch } from './touch.ts';

type Loaded<Output> = Output | { loadFailure: Failure };
type Observed<Output> = Loaded<Output> & { touches: Touch[] };

/** Everything that the engine can ask of a worker. Inputs and outputs are plain data. */
export interface Jobs {
  baseline(input: BaselineInput): Baseline;
  stability(input: StabilityInput): StabilityOutput;
  kill(input: KillInput): KillOutput;
  findKillingTests(input: MutantRunnerInput): number[];
  explore(input: ExploreInput): Observed<Exploration>;
  refine(input: RefineInput): Loaded<Draft[]>;
  exploreScenarios(input: ExploreInput): Observed<Exploration>;
  refineScenarios(input: RefineInput): Loaded<ScenarioDraft[]>;
  differential(input: DifferentialInput): DifferentialOutput | (DifferentialFailure & { isBroken?: boolean });
  baselineWithFormer(input: BaselineInput & Pick<DifferentialInput, 'required'>): Baseline;
  recordCalls(input: RecordCallsInput): Program[];
  record(input: RecordInput): SuiteObservation;
}

export type JobName = keyof Jobs;
export type JobInput<Name extends JobName> = Parameters<Jobs[Name]>[0];
export type JobOutput<Name extends JobName> = ReturnType<Jobs[Name]>;
