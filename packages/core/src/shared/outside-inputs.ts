// What code can read from outside the project, other than files. An input is named by the code that reads it.
import { HOURLY_ZONES } from './zones.ts';

export const CLOCK = 'Date';
export const RANDOM = 'Math.random';
export const SECURE_RANDOM = 'crypto';
export const LOCALE = 'Intl';
/** Watched only at import. The search tries calls in other zones by itself. */
export const ZONE = 'Date.prototype.getHours';
export const LOCATION = 'import.meta.url';
export const WORKING_FOLDER = 'process.cwd';
/** The variables as a whole, as when they are spread or listed. */
export const ALL_VARIABLES = 'process.env';

/** Vite gives these to `import.meta.env` as booleans. A variable holds `'1'` or `''`. */
export const BOOLEAN_VARIABLES = ['DEV', 'PROD', 'SSR'];

/** The inputs that a test or a test file sets, with their values. */
export type Stubs = Map<string, unknown>;

export interface InputRead {
  input: string;
  /** The project's own code made the read, and not a package that it called. */
  isOwn: boolean;
}

/** What the packages that a file imports read while they loaded. */
export interface PackageReads {
  /** By their own code. */
  own: string[];
  /** Variables, by the packages that they depend on. */
  indirect: string[];
  /** Inputs that no test file can set, for which a package is loaded again in each trial. */
  varied: string[];
}

export interface MachineFact {
  /** What the search assumes, and then what other machines have. */
  values: unknown[];
  /** It is a property, and not a function. */
  isProperty?: true;
  /** Node or packages depend on the true value, so workers keep it, and no test file stubs it for its imports. */
  staysReal?: true;
  /** The search tries each value, since code branches on it. */
  isVaried?: true;
  /** It is missing on some machines, so a spy would throw there. */
  hasNoStub?: true;
}

const cpus = (count: number, model: string): unknown[] =>
  Array.from({ length: count }, () => ({ model, speed: 2400, times: { user: 0, nice: 0, sys: 0, idle: 0, irq: 0 } }));
const user = (username: string, uid: number, homedir: string, shell: string): unknown => ({
  username,
  uid,
  gid: uid,
  homedir,
  shell,
});
const network = (name: string, address: string, mac: string): unknown => ({
  [name]: [{ address, netmask: '255.255.255.0', family: 'IPv4', mac, internal: false, cidr: `${address}/24` }],
});
const GIB = 2 ** 30;
const PLATFORM: MachineFact = { values: ['linux', 'win32', 'darwin'], staysReal: true, isVaried: true };
const ARCH: MachineFact = { values: ['x64', 'arm64', 'ia32'], staysReal: true, isVaried: true };
const NODE_VERSIONS = ['22.12.0', '26.3.1', '20.19.4', '24.7.2'];
const ID: MachineFact = { values: [1000, 0, 501], hasNoStub: true };
const IS_TTY: MachineFact = { values: [false, true], isProperty: true, staysReal: true, isVaried: true };
const SIZE: MachineFact = { values: [80, 200, undefined, 20], isProperty: true, staysReal: true };

/** The stand-in machine that workers see, and others to prove tests on. */
export const MACHINE: Record<string, MachineFact> = {
  'os.hostname': { values: ['web-1.example.com', 'Laptop', 'ci-runner-7.local'] },
  'os.homedir': { values: ['/home/ada', '/Users/grace', '/root'] },
  'os.tmpdir': { values: ['/var/tmp', '/private/scratch', '/mnt/t'] },
  'os.userInfo': {
    values: [user('ada', 1000, '/home/ada', '/bin/sh'), user('root', 0, '/root', '/bin/zsh')],
  },
  'os.cpus': { values: [cpus(2, 'Example CPU'), cpus(64, 'Other'), cpus(1, 'Small')] },
  'os.availableParallelism': { values: [4, 128, 1] },
  'os.totalmem': { values: [8 * GIB, 512 * GIB, GIB / 2] },
  'os.freemem': { values: [2 * GIB, 300 * GIB, GIB / 64] },
  'os.uptime': { values: [3600, 9_000_000, 5] },
  'os.loadavg': {
    values: [
      [0.5, 0.25, 0.75],
      [90, 80, 70],
      [0, 0, 0],
    ],
  },
  'os.networkInterfaces': {
    values: [network('eth0', '192.0.2.10', '02:00:00:00:00:01'), network('en1', '10.9.8.7', '06:00:00:00:00:02'), {}],
  },
  'os.type': { values: ['Linux', 'Windows_NT', 'Darwin'], staysReal: true, isVaried: true },
  'os.release': { values: ['6.0.0', '10.0.22631', '23.4.0'] },
  'os.version': { values: ['#1 SMP', 'Windows 11 Pro'] },
  'os.machine': { values: ['x86_64', 'arm64'], staysReal: true },
  'os.platform': PLATFORM,
  'os.arch': ARCH,
  'tty.isatty': { values: [false, true], staysReal: true, hasNoStub: true },
  'process.platform': { ...PLATFORM, isProperty: true },
  'process.arch': { ...ARCH, isProperty: true },
  'process.version': { values: NODE_VERSIONS.map((node) => `v${node}`), isProperty: true, staysReal: true },
  'process.versions': { values: NODE_VERSIONS.map((node) => ({ node })), isProperty: true, staysReal: true },
  'process.pid': { values: [4242, 98_765, 1], isProperty: true },
  'process.ppid': { values: [4200, 87_651, 0], isProperty: true },
  'process.execPath': { values: ['/srv/bin/node', '/opt/other/nodejs'], isProperty: true },
  'process.argv': {
    values: [
      ['/srv/bin/node', '/srv/app/main.js'],
      ['/opt/other/nodejs', '/opt/runner/cli.cjs', 'run', '--verbose'],
    ],
    isProperty: true,
  },
  'process.execArgv': { values: [[], ['--enable-source-maps']], isProperty: true, staysReal: true },
  [WORKING_FOLDER]: { values: ['/srv/app'], staysReal: true },
  'process.getuid': ID,
  'process.geteuid': ID,
  'process.getgid': ID,
  'process.getegid': ID,
  'process.stdin.isTTY': IS_TTY,
  'process.stdout.isTTY': IS_TTY,
  'process.stderr.isTTY': IS_TTY,
  'process.stdout.columns': SIZE,
  'process.stdout.rows': SIZE,
  'process.stderr.columns': SIZE,
};

export function variableInput(name: string): string {
  return `${ALL_VARIABLES}.${name}`;
}

/** The name of the variable that an input is, if it is one. */
export function variableOf(input: string): string | undefined {
  return input.startsWith(`${ALL_VARIABLES}.`) ? input.slice(ALL_VARIABLES.length + 1) : undefined;
}

/** Code that lists the variables has such a name in order to pick some of them. */
export function isPrefix(name: string): boolean {
  return name.endsWith('_');
}

const WORDS: Record<string, string> = {
  [CLOCK]: 'the clock',
  [SECURE_RANDOM]: 'secure random numbers',
  [LOCALE]: 'the default locale',
  [ZONE]: 'the time zone',
  [LOCATION]: "the project's location",
  [ALL_VARIABLES]: 'which variables are set',
  [WORKING_FOLDER]: 'the working folder',
};

export function describeInput(input: string): string {
  const name = variableOf(input);
  if (name === undefined) return WORDS[input] ?? input;
  return isPrefix(name) ? `which variables start with ${name}` : `the variable ${name}`;
}

/** Weekends, nights and the ends of months come first. In all, every weekday and month. */
export const OTHER_DATES = [
  '2031-11-29T02:07:03.250Z',
  '2032-02-29T13:59:58.999Z',
  '2033-07-01T21:30:31.500Z',
  '2030-12-25T09:15:10.100Z',
  '2035-01-01T00:00:00.000Z',
  '2034-10-31T23:45:45.700Z',
  '2030-06-13T06:22:17.333Z',
  '2031-03-15T17:01:24.010Z',
  '2032-04-04T11:38:39.860Z',
  '2033-05-20T15:52:51.420Z',
  '2034-08-08T19:11:07.640Z',
  '2035-09-24T04:26:33.080Z',
];
export const OTHER_RANDOMS = [0.000_001, 0.999_999, 0.45, 0.15, 0.85, 0.3, 0.7, 0.55];
/** They differ in collation, case rules, digits, separators and calendars. */
export const OTHER_LOCALES = ['da-DK', 'ar-EG', 'et-EE', 'sv-SE', 'cs-CZ', 'lt-LT', 'de-CH', 'th-TH', 'en-IN'];
export const OTHER_VALUES = ['true', undefined, '1', '', 'false', 'production'];
/** Names for the workspace's folder. They differ in length, case, depth and kinds of character. */
export const OTHER_FOLDERS = [
  'Other Checkout',
  'w',
  'builds/4711/repo',
  'app-v2.1',
  'CI_Workspace',
  'données',
  'src',
  'a much longer name (copy 3)',
  '.hidden',
  'test',
  'projects/main',
  'x86',
];
/** Secure random numbers change by themselves. */
const REDRAWS = 12;

/** What turns colours off for every package that looks, as in the workers. */
export const COLOUR_STUBS: Stubs = new Map([
  [variableInput('FORCE_COLOR'), '0'],
  [variableInput('NO_COLOR'), '1'],
]);

const OTHER_VALUES_OF: Record<string, unknown[]> = {
  [CLOCK]: OTHER_DATES,
  [RANDOM]: OTHER_RANDOMS,
  [LOCALE]: OTHER_LOCALES,
  [ZONE]: HOURLY_ZONES,
  [LOCATION]: OTHER_FOLDERS,
  [WORKING_FOLDER]: OTHER_FOLDERS,
};

/** How many changes it takes to show that an input does not matter. */
export function countChanges(input: string): number {
  if (input === SECURE_RANDOM) return REDRAWS;
  if (input === ALL_VARIABLES || variableOf(input) !== undefined) return OTHER_VALUES.length;
  return (OTHER_VALUES_OF[input] ?? MACHINE[input]?.values)?.length ?? 1;
}
