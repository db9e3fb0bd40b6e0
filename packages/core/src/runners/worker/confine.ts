// The first import of a real runner's process. Any failure here stops it before user code runs.
import fs from 'node:fs';
import { EVENTS_FD, PROOF_VARIABLE, type ProofEvent, type ProofSetup } from '../../shared/jobs/proof-protocol.ts';
import { standInForHasher } from '../../worker/runtime/guards/addons.ts';
import { refuse } from '../../worker/runtime/guards/attempts.ts';
import { guardEffects } from '../../worker/runtime/guards/effects.ts';
import { attemptedChange } from './attempted-change.ts';

/** Jest's resolver and SWC's compiler, also as Next.js ships it, are native. */
const TOOL_ADDON =
  /[\\/]node_modules[\\/](@unrs[\\/]resolver-|@swc[\\/]core|@next[\\/]swc-|@parcel[\\/]watcher|fsevents)/;
const { writeSync } = fs;

export const setup = JSON.parse(fs.readFileSync(process.env[PROOF_VARIABLE]!, 'utf8')) as ProofSetup;
delete process.env[PROOF_VARIABLE];

guardEffects(setup.readableRoots, setup.scratch);
const { dlopen } = process;
process.dlopen = (module, path, ...flags) => {
  if (setup.allowAddons || TOOL_ADDON.test(path)) dlopen(module, path, ...flags);
  else if (!standInForHasher(module, path)) refuse('a native addon');
};

export function report(event: ProofEvent): void {
  writeSync(EVENTS_FD, `${JSON.stringify(event)}\n`);
}

process.on('exit', () => {
  const failure = attemptedChange();
  if (failure) report({ failure });
});
