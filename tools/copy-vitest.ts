// Puts a copy of Vitest in the built package. As a dependency it would change users' own: npm upgrades a compatible
// Vitest in order to share it, and an alias takes over the `vitest` binary.
import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { ENVIRONMENT_IMPORTER, ENVIRONMENT_PACKAGES } from '../packages/core/src/host/environment-packages.ts';

/** Vite has native parts, so it is an ordinary dependency. */
const LEFT_OUT = /^(vite$|@types\/)/;

/** Copies Vitest and what it needs, licences included, from one `node_modules` folder to another. */
export function copyVitest(from: string, to: string): void {
  const folders = new Set([join(from, 'vitest')]);
  for (const folder of folders) {
    const { dependencies = {} } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8')) as {
      dependencies?: object;
    };
    for (const name of Object.keys(dependencies)) if (!LEFT_OUT.test(name)) folders.add(locate(name, folder));
    cpSync(folder, join(to, relative(from, folder)), {
      recursive: true,
      filter: (path) => basename(path) !== 'node_modules' && !/\.(d\.[cm]?ts|map)$/.test(path),
    });
  }
  for (const name of ENVIRONMENT_PACKAGES) writeForwarder(name, join(to, name));
}

function locate(name: string, folder: string): string {
  const candidate = join(folder, 'node_modules', name);
  if (existsSync(candidate)) return candidate;
  if (dirname(folder) === folder) throw new Error(`${name} is not installed. Run \`npm ci\`.`);
  return locate(name, dirname(folder));
}

/** `import()` of a module that exports `then` gives what that resolves to, here the project's own package. */
function writeForwarder(name: string, folder: string): void {
  const load = `globalThis[Symbol.for('${ENVIRONMENT_IMPORTER}')]('${name}')`;
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'package.json'), '{ "type": "module", "exports": "./index.js" }\n');
  writeFileSync(join(folder, 'index.js'), `export const then = (resolve, reject) => ${load}.then(resolve, reject);\n`);
}
