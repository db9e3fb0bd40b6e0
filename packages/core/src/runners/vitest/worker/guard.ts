// Preloaded into each worker of the project's Vitest. Any failure here stops the worker before user code runs.
import { guardEffects } from '../../../worker/runtime/guards/effects.ts';
import { attemptedChange } from '../../worker/attempted-change.ts';
import { EFFECT_CHECK, SERVER_VARIABLE, type ServerSetup } from '../protocol.ts';

const { readableRoots } = JSON.parse(process.env[SERVER_VARIABLE]!) as ServerSetup;
delete process.env[SERVER_VARIABLE];
guardEffects(readableRoots);

Object.assign(globalThis, { [EFFECT_CHECK]: attemptedChange });
