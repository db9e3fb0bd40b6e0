// PROPERTY_SEED and PROPERTY_MODULES choose the sample. PROPERTY_NODE names the Node binary of the second machine.
import { mkdtempSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { delimiter, dirname, join, relative } from 'node:path';
import { expect, inject, onTestFinished, test } from 'vitest';
import { inlineProject } from '../support/project.ts';
import { canaryOf, combinations, filesOf, packageOf, PLANTED, titleOf } from './property-modules.ts';

type Project = ReturnType<typeof inlineProject>;
interface FileReport {
  source: string;
  tests: unknown[];
  problem?: { reason: string };
  functions: { reason?: string }[];
}
interface FileResult {
  name: string;
  status: string;
  message: string;
  assertionResults: { failureMessages: string[] }[];
}

const SEED = Number(process.env.PROPERTY_SEED ?? 1);
const COUNT = Number(process.env.PROPERTY_MODULES ?? 12);
const OTHER_NODE = process.env.PROPERTY_NODE ?? process.execPath;
const MIN_TESTED_SHARE = 0.6;

/** What git ignores, and so a fresh clone lacks. */
const LOCAL_FILES = {
  '.env': `SERVICE_TOKEN=${PLANTED.dotenv}\nVITE_MAP_ID=${PLANTED.viteDotenv}\n`,
  'local/keys.json': JSON.stringify({ account: PLANTED.ignoredFile }),
  'src/settings.local.ts': `export const account: string = '${PLANTED.ignoredModule}';`,
};

const LOAD_ENV = `if (fs.existsSync('.env'))
  for (const [, name, value] of fs.readFileSync('.env', 'utf8').matchAll(/^(\\w+)=(.*)/gm)) process.env[name] ??= value;`;

test(
  `tests for ${COUNT} modules with outside inputs and effects are hermetic`,
  { timeout: 200_000 + COUNT * 20_000 },
  async () => {
    const requests: string[] = [];
    const listener = createServer((request, response) => response.end(String(requests.push(request.url!))));
    await new Promise<void>((resolve) => listener.listen(0, '127.0.0.1', resolve));
    onTestFinished(() => void listener.close().closeAllConnections());
    const origin = `http://127.0.0.1:${(listener.address() as AddressInfo).port}`;

    const modules = combinations(SEED, COUNT);
    const sources: Record<string, string> = Object.assign(
      packageOf('load-env', 'commonjs', LOAD_ENV),
      ...modules.map((each) => filesOf(each, origin)),
    );
    const packages = Object.keys(sources).flatMap((path) => /^node_modules\/([^/]+)/.exec(path)?.[1] ?? []);
    const files = {
      ...sources,
      ...Object.fromEntries(modules.map((each) => [canaryOf(each), 'alive'])),
      'package.json': JSON.stringify({
        type: 'module',
        dependencies: Object.fromEntries(packages.map((name) => [name, '1.0.0'])),
      }),
      'testwright.config.json': JSON.stringify({ seed: SEED, effort: 0.1, include: ['src/unit???.ts'] }),
      'src/env.d.ts': 'interface ImportMeta { env: Record<string, string | undefined> }',
      '.gitignore': 'node_modules\n.env\nlocal\n*.local.ts\ncanaries\n',
    };
    const project = inlineProject({ ...files, ...LOCAL_FILES });
    await project.commit();
    const before = filesIn(project.root);

    const faults: string[] = [];
    const nameFor = (where: string): string =>
      modules.filter(({ name }) => where.includes(name)).map(titleOf)[0] ?? where;
    const blame = (where: string, fault: string): void => void faults.push(`${nameFor(where)}: ${fault}`);
    const checkHarm = ({ exists, read }: Project, when: string): void => {
      for (const url of requests.splice(0)) blame(url, `sent a request ${when}`);
      for (const path of modules.map(canaryOf))
        if (!exists(path) || read(path) !== 'alive') blame(path, `touched its canary ${when}`);
    };
    const checkRun = async (machine: Project, env: NodeJS.ProcessEnv, when: string): Promise<void> => {
      const { code, testResults } = await machine.vitest([], { env });
      const red = (testResults as FileResult[]).filter(({ status }) => status !== 'passed');
      for (const { name, message, assertionResults } of red)
        blame(
          name,
          `red ${when}: ${(message || assertionResults.flatMap(({ failureMessages }) => failureMessages)[0])?.split('\n')[0]}`,
        );
      if (code !== 0 && red.length === 0) blame('Vitest', `exited with ${code} ${when}`);
      checkHarm(machine, when);
    };

    const home = { ...homeWith('dark'), APP_MODE: 'staging', APP_DEBUG: '1', TZ: 'UTC', LC_ALL: 'en_US.UTF-8' };
    const { code, stdout, stderr } = await project.testwright(['generate', '--json'], { env: home });
    expect(code, stderr).toBe(0);
    checkHarm(project, 'while generating');

    const made = [...filesIn(project.root)].filter(([path]) => !before.has(path));
    expect(made.map(([path]) => path)).toContainEqual(expect.stringContaining('.cache'));
    const reports = JSON.parse(stdout).files as FileReport[];
    const outputs = [
      ...made,
      ...reports.map((each) => [`the report on ${each.source}`, JSON.stringify(each)]),
      ['the output', stdout + stderr],
    ];
    for (const [where, text] of outputs)
      for (const [kind, secret] of Object.entries(PLANTED))
        if (encodingsOf(secret).some((each) => text!.toLowerCase().includes(each)))
          blame(where!, `${where} holds the ${kind} secret`);

    await checkRun(project, home, 'where it was generated');
    const tests = made.filter(([path]) => path.endsWith('.test.ts'));
    await checkRun(
      inlineProject({ ...files, ...Object.fromEntries(tests) }),
      {
        ...homeWith('light'),
        APP_REGION: 'eu',
        APP_TIER: 'gold',
        VITE_BANNER: 'sale',
        CI: 'true',
        FORCE_COLOR: '1',
        NO_COLOR: undefined,
        TZ: 'Pacific/Chatham',
        LC_ALL: 'sv_SE.UTF-8',
        NODE_OPTIONS: `--import=${new URL('property-machine.mjs', import.meta.url).href}`,
        PATH: [join(inject('installation'), 'node_modules/.bin'), dirname(OTHER_NODE), process.env.PATH].join(
          delimiter,
        ),
      },
      'on another machine',
    );

    const untested = reports
      .filter((each) => each.tests.length === 0)
      .map(({ source, problem, functions }) => {
        const reason = problem?.reason ?? functions.find((each) => each.reason)?.reason;
        if (!reason) blame(source, 'has no test, and no reason');
        return `No test for ${nameFor(source)}: ${reason}`;
      });
    const summary = `${tests.length} of ${COUNT} modules got ${reports.flatMap((each) => each.tests).length} tests.`;
    console.info([...untested, summary].join('\n'));
    expect(faults.join('\n')).toBe('');
    expect(tests.length / COUNT).toBeGreaterThanOrEqual(MIN_TESTED_SHARE);
  },
);

function homeWith(theme: string): NodeJS.ProcessEnv {
  const folder = mkdtempSync(join(inject('installation'), 'home-'));
  writeFileSync(join(folder, '.apprc'), theme);
  return { HOME: folder, USERPROFILE: folder };
}

function filesIn(root: string): Map<string, string> {
  const paths = readdirSync(root, { recursive: true, withFileTypes: true }).flatMap((entry) =>
    entry.isFile() ? join(entry.parentPath, entry.name) : [],
  );
  return new Map(paths.map((path) => [relative(root, path), readFileSync(path, 'utf8')]));
}

/** In lower case. Base64 has three forms, by where the text starts, and their ends depend on what is around it. */
function encodingsOf(secret: string): string[] {
  const base64 = ['', '.', '..'].map((lead) => btoa(lead + secret).slice(4, -4));
  return [secret, Buffer.from(secret).toString('hex'), ...base64].map((each) => each.toLowerCase());
}
