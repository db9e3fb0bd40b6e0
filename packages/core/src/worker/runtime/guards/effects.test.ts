import { execFile } from 'node:child_process';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { ts } from 'ts-morph';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { CONFINING_FLAGS } from '../../../shared/jobs/protocol.ts';

/** An expression for the confined process, and the effect that it must be refused for, or the value that it must give. */
type Case = [code: string, expected: { refused: string } | { value: unknown } | { error: unknown }];

const ABSENT = { error: expect.stringContaining('ENOENT') };
const CONNECTION = 'a network connection';

const IN_WORKER: Case[] = [
  ["fs.readFileSync('data.txt', 'utf8')", { value: 'data' }],
  ["fs.readFileSync('../outside/library.js', 'utf8')", { value: 'code' }],
  ["fs.closeSync(fs.openSync('data.txt', 'r')) ?? 'opened'", { value: 'opened' }],
  ["fs.readFileSync('../outside/notes.txt')", ABSENT],
  ["fs.readFileSync('../project-two/notes.txt')", ABSENT],
  ["fs.promises.readFile(pathToFileURL('../outside/notes.txt'))", ABSENT],
  ["once(fs.createReadStream(Buffer.from('../outside/notes.txt')), 'open')", ABSENT],
  ["fs.readFileSync('.env.local')", ABSENT],
  ["fs.writeFileSync('data.txt', 'changed')", { refused: 'fs.writeFileSync' }],
  ["writeFileSync('new.txt', '')", { refused: 'fs.writeFileSync' }],
  ["fs.promises.rm('data.txt')", { refused: 'fs.rm' }],
  ["fs.mkdir('new', () => {})", { refused: 'fs.mkdir' }],
  ["fs.openSync('data.txt', 'r+')", { refused: 'fs.openSync for writing' }],
  ["fs.promises.open('data.txt', fs.constants.O_WRONLY)", { refused: 'fs.open for writing' }],

  ["net.connect(tcpPort, '127.0.0.1')", { refused: CONNECTION }],
  ["net.connect({ port: tcpPort, host: 'localhost' })", { refused: CONNECTION }],
  ['fetch(`http://127.0.0.1:${tcpPort}`)', { refused: CONNECTION }],
  ["net.connect({ path: 'own.sock' })", { refused: CONNECTION }],
  ['net.createServer().listen(tcpPort)', { refused: 'listening on a fixed port or a socket' }],
  ["dgram.createSocket('udp4').send('x', udpPort, '127.0.0.1')", { refused: 'dgram.send' }],
  ["dns.promises.lookup('localhost')", { refused: 'dns.lookup' }],
  ['serve().address().address', { value: '127.0.0.1' }],
  ['fetch(`http://localhost:${serve().address().port}`).then((reply) => reply.text())', { value: 'served' }],
  ["once(net.connect(serve().address().port), 'connect').then(() => 'connected')", { value: 'connected' }],

  ["childProcess.spawnSync(process.execPath, ['--version'])", { refused: 'child_process.spawnSync' }],
  ["childProcess.execFile(process.execPath, ['--version'])", { refused: 'child_process.execFile' }],
  ["new Worker('', { eval: true })", { refused: 'worker_threads.Worker' }],
  ['process.kill(process.pid, 0)', { refused: 'process.kill' }],
  ["process.chdir('..')", { refused: 'process.chdir' }],

  ["(swallow(() => fs.rmSync('data.txt')), swallow(() => process.chdir('..')))", { refused: 'fs.rmSync' }],
  [
    "(swallow(() => fs.rmSync('data.txt')), [takeAttempt(), takeAttempt() ?? 'none'])",
    { value: ['fs.rmSync', 'none'] },
  ],

  ["fs.existsSync('.env.local')", { value: false }],
  ["(setIgnored(['uploads']), fs.existsSync('uploads/photo.jpg'))", { value: false }],
  ["strictly(async () => fs.existsSync('data.txt'))", { value: true }],
  ["strictly(async () => void fs.existsSync('absent.txt'))", { refused: 'reading absent.txt' }],
  ["strictly(async () => void fs.readdirSync('.'))", { refused: 'reading a folder' }],
  ["strictly(async () => void fs.statSync('..'))", { refused: 'reading a file outside the project' }],
];

const IN_RUNNER: Case[] = [
  ["(fs.writeFileSync('../scratch/cache', 'kept'), fs.readFileSync('../scratch/cache', 'utf8'))", { value: 'kept' }],
  ["fs.writeSync(fs.openSync('../scratch/log', 'w'), 'four')", { value: 4 }],
  ["fs.writeFileSync('../scratch/../project/data.txt', 'changed')", { refused: 'fs.writeFileSync' }],
  ["fs.mkdirSync('../scratch-two')", { refused: 'fs.mkdirSync' }],
  ["net.connect(tcpPort, '127.0.0.1')", { refused: CONNECTION }],
];

const IN_HAND_WRITTEN_TEST: Case[] = [
  [
    "((newFiles.isAllowed = true), fs.writeFileSync('new.txt', 'new'), fs.readFileSync('new.txt', 'utf8'))",
    { value: 'new' },
  ],
  [
    "(fs.mkdirSync('out/a', { recursive: true }), fs.renameSync('new.txt', 'out/a/b'), fs.readdirSync('out/a'))",
    { value: ['b'] },
  ],
  ["(await fs.promises.rm('out', { recursive: true }), fs.existsSync('out'))", { value: false }],
  ["fs.promises.mkdtemp('../outside/').then((folder) => fs.readdirSync(folder))", { value: [] }],
  [
    "(fs.copyFileSync('data.txt', 'copy'), fs.appendFileSync('copy', '!'), fs.readFileSync('copy', 'utf8'))",
    { value: 'data!' },
  ],
  ["(await once(fs.createWriteStream('log').end('line'), 'close'), fs.statSync('log').size)", { value: 4 }],
  ["(setIgnored(['uploads']), fs.rmSync('uploads', { recursive: true, force: true }), 'gone')", { value: 'gone' }],
  ["(fs.writeFileSync('.env.local', 'A=1'), fs.readFileSync('.env.local', 'utf8'))", { value: 'A=1' }],
  ["fs.writeFileSync('absent/new.txt', '')", ABSENT],
  ["fs.copyFileSync('../outside/notes.txt', 'notes')", ABSENT],
  ["fs.writeFileSync('data.txt', 'changed')", { refused: 'fs.writeFileSync' }],
  ["fs.renameSync('copy', 'data.txt')", { refused: 'fs.renameSync' }],
  ["fs.renameSync('data.txt', 'moved')", { refused: 'fs.renameSync' }],
  ["fs.rmSync('.', { recursive: true })", { refused: 'fs.rmSync' }],
  ["fs.symlinkSync('data.txt', 'link')", { refused: 'fs.symlinkSync' }],
  [`fs.writeFileSync('../new/link/data.txt', 'changed')`, { refused: 'fs.writeFileSync' }],
  ["(newFiles.clear(), fs.existsSync('copy'))", { value: false }],
  ["((newFiles.isAllowed = false), fs.writeFileSync('new.txt', ''))", { refused: 'fs.writeFileSync' }],
];

const FILES = {
  'project/data.txt': 'data',
  'project/.env.local': 'KEY=made-up',
  'project/uploads/photo.jpg': '',
  'project-two/notes.txt': 'notes',
  'outside/notes.txt': 'notes',
  'outside/library.js': 'code',
  'scratch/cache': '',
};

let root: string;
const GUARDS = 'src/worker/runtime/guards';
let contacts = 0;
const tcp = createServer((socket) => void (contacts++, socket.destroy()));
const udp = createSocket('udp4', () => contacts++);

function write(name: string, text: string): void {
  mkdirSync(dirname(join(root, name)), { recursive: true });
  writeFileSync(join(root, name), text);
}

/** Runs the cases in one guarded process, and gives what came of each. */
async function runGuarded(cases: Case[], flags: string[], scratch?: string): Promise<unknown[]> {
  write(
    `${GUARDS}/main.mjs`,
    `import childProcess from 'node:child_process';
    import dgram from 'node:dgram';
    import dns from 'node:dns';
    import { once } from 'node:events';
    import fs, { writeFileSync } from 'node:fs';
    import http from 'node:http';
    import net from 'node:net';
    import { pathToFileURL } from 'node:url';
    import { Worker } from 'node:worker_threads';
    import { strictly, takeAttempt } from './attempts.mjs';
    import { setIgnored } from './files.mjs';
    import { guardEffects } from './effects.mjs';
    import { NewFiles } from './new-files.mjs';

    const [tcpPort, udpPort] = [${(tcp.address() as AddressInfo).port}, ${udp.address().port}];
    const serve = () => http.createServer((_, response) => response.end('served')).listen(0);
    const swallow = (act) => { try { act(); } catch {} };
    const newFiles = new NewFiles(${JSON.stringify(join(root, 'new'))});
    guardEffects(${JSON.stringify([join(root, 'project'), join(root, 'scratch')])}, ${JSON.stringify(scratch)}, newFiles);
    const outcomes = [];
    for (const act of [${cases.map(([code]) => `async () => ${code}`).join(',\n')}]) {
      const outcome = await act().then((value) => ({ value }), (error) => ({ error: String(error) }));
      const refused = takeAttempt();
      // A refused call must also have given nothing back.
      outcomes.push(refused ? { refused, value: outcome.value } : outcome);
    }
    process.stdout.write(JSON.stringify(outcomes), () => process.exit());`,
  );
  const args = [...flags, join(root, `${GUARDS}/main.mjs`)];
  const { stdout } = await promisify(execFile)(process.execPath, args, { cwd: join(root, 'project'), env: {} });
  return JSON.parse(stdout) as unknown[];
}

beforeAll(async () => {
  root = realpathSync(mkdtempSync(join(tmpdir(), 'guards-')));
  for (const [name, text] of Object.entries(FILES)) write(name, text);
  // As a copy of a folder may hold one.
  mkdirSync(join(root, 'new'));
  symlinkSync(join(root, 'project'), join(root, 'new/link'));
  // Node 20 runs no TypeScript.
  const names = new Set(['effects.ts', 'new-files.ts']);
  for (const name of names) {
    const source = readFileSync(join(import.meta.dirname, name), 'utf8');
    const code = ts.transpile(source, { module: ts.ModuleKind.ESNext, target: ts.ScriptTarget.ES2022 });
    for (const [, path] of code.matchAll(/from '(\..+)';/g)) names.add(join(dirname(name), path!));
    write(`${GUARDS}/${name.replace(/ts$/, 'mjs')}`, code.replaceAll(".ts';", ".mjs';"));
  }
  await Promise.all([once(tcp.listen(0, '127.0.0.1'), 'listening'), once(udp.bind(0, '127.0.0.1'), 'listening')]);
});

afterAll(() => {
  tcp.close();
  udp.close();
  rmSync(root, { recursive: true });
});

describe.each([
  { name: 'in a worker', cases: IN_WORKER, hasScratch: false },
  { name: 'in a hand-written test, which may make new files', cases: IN_HAND_WRITTEN_TEST, hasScratch: false },
  { name: 'in a real runner, which has a scratch folder', cases: IN_RUNNER, hasScratch: true },
])('$name', ({ cases, hasScratch }) => {
  let outcomes: unknown[];

  beforeAll(async () => {
    const scratch = hasScratch ? join(root, 'scratch') : undefined;
    const flags = [...CONFINING_FLAGS, `--allow-fs-write=${scratch ?? join(root, 'new/*')}`];
    outcomes = await runGuarded(cases, flags, scratch);
  }, 30_000);

  for (const [position, [code, expected]] of cases.entries())
    test(`${'refused' in expected ? 'refuses' : 'error' in expected ? 'hides' : 'allows'} ${code}`, () =>
      expect(outcomes[position]).toEqual(expected));

  test('leaves the project as it was, and reaches no listener outside the process', () => {
    expect(readdirSync(join(root, 'project')).sort()).toEqual(['.env.local', 'data.txt', 'uploads']);
    expect(readFileSync(join(root, 'project/data.txt'), 'utf8')).toBe('data');
    expect(contacts).toBe(0);
  });
});

test('runs no code without the permission model', async () => {
  await expect(runGuarded([], [])).rejects.toThrow("Node's permission model is not in force.");
});
