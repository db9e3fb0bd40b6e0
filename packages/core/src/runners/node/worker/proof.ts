// The main module of a node:test run. `node --test` would start a process for the file, and this is that process.
import { createRequire, register } from 'node:module';
import { pathToFileURL } from 'node:url';
import { bundledFile } from '../../../shared/package.ts';
import { hookRequire } from '../../../worker/runtime/require-hooks.ts';
import { report, setup } from '../../worker/confine.ts';

const { texts, resolutions, esModules, entries } = setup;

hookRequire({
  resolve: (specifier, importer) => resolutions![importer]?.[specifier],
  textOf: (path) => texts[path],
});
if (esModules!.length > 0) register(bundledFile('node-hooks'), { data: setup });

try {
  for (const path of entries!) {
    if (path in texts && !esModules!.includes(path)) createRequire(path)(path);
    else await import(pathToFileURL(path).href);
  }
} catch (error) {
  report({ failure: String(error) });
}
