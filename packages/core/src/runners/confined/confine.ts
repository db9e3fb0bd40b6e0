// The first import of a real runner's process. Any failure here stops it before user code runs.
import fs from 'node:fs';
import { takeAttempt, refuse } from '../../sandbox/worker/attempts.ts';
import { guardEffects } from '../../sandbox/worker/guard-effects.ts';
import { intercept } from '../../sandbox/worker/patch.ts';
import { EVENTS_FD, PROOF_VARIABLE, type ProofEvent, type ProofSetup } from './protocol.ts';

/** Jest's resolver and SWC's compiler are native. */
const TOOL_ADDON = /[\\/]node_modules[\\/](@unrs[\\/]resolver-|@swc[\\/]core|@parcel[\\/]watcher|fsevents)/;
const { writeSync } = fs;

export const setup = JSON.parse(fs.readFileSync(process.env[PROOF_VARIABLE]!, 'utf8')) as ProofSetup;
delete process.env[PROOF_VARIABLE];

guardEffects(setup.readableRoots, setup.scratch);
intercept(process, /^dlopen$/, (_, [, path]) => {
  if (!setup.allowAddons && !TOOL_ADDON.test(String(path))) refuse('a native addon');
});

export function report(event: ProofEvent): void {
  writeSync(EVENTS_FD, `${JSON.stringify(event)}\n`);
}

// A runner's own tools look for files that they do without, so only a change counts against the tests.
process.on('exit', () => {
  const attempt = takeAttempt((effect) => !effect.startsWith('reading'));
  if (attempt) report({ failure: `it attempted ${attempt}` });
});
