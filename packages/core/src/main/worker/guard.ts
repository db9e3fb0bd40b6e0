// Preloaded into every worker. Node's permission model denies writes, processes, threads and addons; this closes what
// that model leaves open, and logs each attempt. Any failure here stops the worker before user code runs.
import { offerEnvironmentImporter } from '../../host/worker/environment-importer.ts';
import { setup } from '../../host/worker/setup.ts';
import { guardEffects } from '../../worker/runtime/guards/effects.ts';
import '../../worker/runtime/heartbeat.ts';

guardEffects(setup.readableRoots);
offerEnvironmentImporter();
if (setup.clockShiftMs !== 0) shiftClock(setup.clockShiftMs);

const exit = process.exit.bind(process);
process.on('disconnect', () => exit(0));

function shiftClock(shiftMs: number): void {
  const realNow = Date.now;
  Date.now = () => realNow() + shiftMs;
  globalThis.Date = Date.prototype.constructor = new Proxy(Date, {
    construct: (target, args, newTarget) =>
      Reflect.construct(target, args.length > 0 ? args : [target.now()], newTarget),
    apply: (target) => String(new target(target.now())),
  });
}
