import { syncBuiltinESMExports } from 'node:module';
import type { WorkerSetup } from '../../../shared/jobs/protocol.ts';
import { watchGlobals } from './globals.ts';
import { watchMachine } from './machine.ts';
import { watchPackageLoads } from './packages.ts';
import { watchVariables } from './variables.ts';

/** Puts hooks on every outside input. Call it before any other code loads, since code may keep what it finds. */
export function watchOutside(setup: WorkerSetup): void {
  const { fixedVariables, machine, clockShiftMs } = setup;
  watchVariables(fixedVariables);
  watchMachine(machine);
  watchGlobals(clockShiftMs);
  watchPackageLoads(setup);
  syncBuiltinESMExports();
}
