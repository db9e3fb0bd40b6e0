// Preloaded into every worker. Node's permission model denies writes, processes, threads and addons; this closes what
// that model leaves open, and logs each attempt. Any failure here stops the worker before user code runs.
import { offerEnvironmentImporter } from '../../host/worker/environment-importer.ts';
import { setup } from '../../host/worker/setup.ts';
import { aliasRequire } from '../../worker/runtime/aliases.ts';
import { guardEffects } from '../../worker/runtime/guards/effects.ts';
import '../../worker/runtime/heartbeat.ts';
import { newFiles } from '../../worker/runtime/allowances.ts';
import { offerIdleThreads } from '../../worker/runtime/idle-threads.ts';
import { watchOutside } from '../../worker/runtime/outside/install.ts';
import { serveStandIns } from '../../worker/runtime/stand-ins.ts';

serveStandIns();
if (setup.requireAliases) aliasRequire(setup.requireAliases);
guardEffects(setup.readableRoots, undefined, newFiles);
offerIdleThreads();
offerEnvironmentImporter();
watchOutside(setup);

const exit = process.exit.bind(process);
process.on('disconnect', () => exit(0));
