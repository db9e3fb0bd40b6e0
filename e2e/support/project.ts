import { spawn, type ChildProcess } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { inject } from 'vitest';

const DEFAULT_FILES = {
  'package.json': '{ "name": "fixture", "private": true, "type": "module" }',
  'tsconfig.json': JSON.stringify({
    compilerOptions: {
      strict: true,
      target: 'es2022',
      lib: ['es2023'],
      module: 'preserve',
      noEmit: true,
      skipLibCheck: true,
    },
    include: ['src'],
  }),
  '.gitignore': 'node_modules\n',
};

export interface Result {
  code: number | null;
  stdout: string;
  stderr: string;
}

export interface RunOptions {
  env?: NodeJS.ProcessEnv;
  /** Relative to the project. */
  cwd?: string;
}

/** A throwaway project. A file given as `null` replaces a default one with nothing. */
export function inlineProject(files: Record<string, string | null>, parent = inject('installation')) {
  const root = mkdtempSync(join(parent, 'my prôject '));
  const path = (name: string) => join(root, name);
  const write = (name: string, text: string | Buffer) => {
    mkdirSync(dirname(path(name)), { recursive: true });
    writeFileSync(path(name), text);
  };
  const read = (name: string) => readFileSync(path(name), 'utf8');
  for (const [name, text] of Object.entries({ ...DEFAULT_FILES, ...files })) if (text !== null) write(name, text);

  /** Starts a program as a user's shell would: with none of this test run's variables. */
  function start(
    command: string,
    args: string[],
    { env, cwd = '.' }: RunOptions = {},
  ): ChildProcess & { result: Promise<Result> } {
    const inherited = Object.entries(process.env).filter(
      ([name]) => !/^(VITEST|TEST|NODE_ENV$|CI$|MODE$|DEV$|PROD$|SSR$|BASE_URL$|FORCE_|NX_|npm_(?!config))/.test(name),
    );
    const PATH = `${join(parent, 'node_modules/.bin')}:${process.env.PATH}`;
    const child = spawn(command, args, {
      cwd: path(cwd),
      env: { ...Object.fromEntries(inherited), PATH, NO_COLOR: '1', ...env },
    });
    const output = { stdout: '', stderr: '' };
    for (const stream of ['stdout', 'stderr'] as const)
      child[stream].setEncoding('utf8').on('data', (text) => (output[stream] += text));
    const result = new Promise<Result>((resolve, reject) =>
      child.on('error', reject).on('close', (code) => resolve({ code, ...output })),
    );
    return Object.assign(child, { result });
  }
  const run = (command: string, args: string[], options?: RunOptions) => start(command, args, options).result;

  /** Runs a command with `--json`, and gives its report. */
  async function report(args: string[], options?: RunOptions) {
    const { code, stdout, stderr } = await run('testwright', [...args, '--json'], options);
    if (!stdout) throw new Error(`testwright ${args.join(' ')} exited with ${code}:\n${stderr}`);
    return { code, ...JSON.parse(stdout) };
  }

  return {
    root,
    path,
    write,
    read,
    exists: (name: string) => existsSync(path(name)),
    edit: (name: string, change: (text: string) => string) => write(name, change(read(name))),
    start,
    run,
    report,
    testwright: (args: string[], options?: RunOptions) => run('testwright', args, options),
    generate: (args: string[] = [], options?: RunOptions) => report(['generate', ...args], options),
    async vitest(args: string[] = [], options?: RunOptions) {
      const results = join(mkdtempSync(join(parent, 'results-')), 'vitest.json');
      const { code } = await run('vitest', ['run', '--reporter=json', `--outputFile=${results}`, ...args], options);
      const { numPassedTests: passed, numFailedTests: failed, testResults } = JSON.parse(readFileSync(results, 'utf8'));
      return { code, passed, failed, testResults };
    },
    async commit(message = 'Save') {
      if (!existsSync(path('.git'))) await run('git', ['init', '-q', '-b', 'main']);
      await run('git', ['add', '-A']);
      await run('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', 'commit', '-qm', message]);
    },
  };
}
