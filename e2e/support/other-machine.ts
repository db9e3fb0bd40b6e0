import type { inlineProject } from './project.ts';

/** A Saturday night in November, on a machine with other luck, another name and another Node. */
const OTHER_MACHINE = `const os = require('node:os');
const shift = Date.parse('2029-11-17T02:00:00Z') - Date.now();
const { now } = Date;
Date.now = () => now() + shift;
globalThis.Date = new Proxy(Date, { construct: (date, args, made) => Reflect.construct(date, args.length ? args : [date.now()], made) });
Math.random = ((random) => () => random() / 20)(Math.random);
Object.assign(os, { hostname: () => 'other', homedir: () => '/other', totalmem: () => 2 ** 40, availableParallelism: () => 3 });
Object.defineProperty(process, 'versions', { value: { ...process.versions, node: '25.1.0' } });
require('node:module').syncBuiltinESMExports();`;

export function otherMachine(project: ReturnType<typeof inlineProject>) {
  project.write('other-machine.cjs', OTHER_MACHINE);
  const shell = { CI: 'true', FORCE_COLOR: '1', NO_COLOR: undefined, SHELL: '/bin/fish', LC_ALL: 'da_DK.UTF-8' };
  const own = { PORT: '9', SHOP_TIER: 'gold', SHOP_REGION: 'mars', SHOP_EXTRA: '1', DATABASE_URL: 'none' };
  return { env: { ...shell, ...own, NODE_OPTIONS: `--require "${project.path('other-machine.cjs')}"` } };
}
