import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { createInterface } from 'node:readline';
import { chooseModel, listModels, TestwrightError, thisMachine, type ListedModel } from '@testwright/core/client';
import type { LocalModelOptions } from '@testwright/core/model';
import { InvalidArgumentError, type Command } from 'commander';
import pc from 'picocolors';

interface OutputFlags {
  json?: boolean;
  verbose?: boolean;
}

interface ServerFlags extends OutputFlags {
  llamaServer: string;
  context: number;
  port?: number;
}

type ServerTask = (options: LocalModelOptions, signal: AbortSignal) => Promise<void>;

const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

export function registerModel(program: Command): void {
  const model = program.command('model').description('list, fetch and serve a local model');

  withOutputFlags(model.command('list', { isDefault: true }))
    .description('show the models on offer, and which suit this machine')
    .action((_flags, command: Command) => list(command.optsWithGlobals()));

  withOutputFlags(model.command('fetch'))
    .description('download a model')
    .argument('[model]', 'a name from the list; by default, the best fit')
    .action((id: string | undefined, _flags, command: Command) => fetchOnly(id, command.optsWithGlobals()));

  withServerFlags(model.command('serve'))
    .description('serve a model to this machine alone, until interrupted')
    .option('--port <number>', 'port to listen on; 0 picks a free one', integerBetween(0, 65_535), 9931)
    .action((id: string | undefined, _flags, command: Command) => serve(id, command.optsWithGlobals()));

  withServerFlags(model.command('chat'))
    .description('talk to a model, a line at a time')
    .action((id: string | undefined, _flags, command: Command) => chat(id, command.optsWithGlobals()));
}

function withOutputFlags(command: Command): Command {
  return command.option('--json', 'print only JSON on stdout').option('--verbose', 'show more detail');
}

function withServerFlags(command: Command): Command {
  return withOutputFlags(command)
    .argument('[model]', 'a name from the list or a .gguf file; by default, the best fit')
    .option('--context <tokens>', 'size of the context window', integerBetween(2048, 1_048_576), 8192)
    .option('--llama-server <file>', "llama.cpp's server program", 'llama-server');
}

function integerBetween(min: number, max: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
    throw new InvalidArgumentError(`It must be a whole number from ${min} to ${max}.`);
  };
}

function list({ json, verbose }: OutputFlags): void {
  const machine = thisMachine();
  const models = listModels(machine);
  if (json) return console.log(JSON.stringify({ ...machine, models }));

  const row = (id: string, download: string, memory: string): string =>
    `  ${id.padEnd(20)}${download.padStart(8)}${memory.padStart(8)}`;
  console.log(`This machine has ${machine.memoryGb} GB of memory.\n`);
  console.log(pc.bold(row('Model', 'Download', 'Memory')));
  for (const model of models) {
    const notes = [model.recommended && 'recommended', model.fetched && 'fetched', !model.fits && 'too large'];
    const line = `${row(model.id, `${model.downloadGb.toFixed(1)} GB`, `${model.memoryGb} GB`)}  ${notes.filter(Boolean).join(', ')}`;
    console.log(model.fits ? line.trimEnd() : pc.dim(line));
    if (verbose) console.log(pc.dim(`    ${model.repository} -> ${model.path}`));
  }
  console.log('\nFetch and start one with: testwright model serve [model]');
}

async function fetchOnly(id: string | undefined, flags: OutputFlags): Promise<void> {
  const model = chooseModel(id, thisMachine());
  await ensureFetched(model, flags);
  console.log(flags.json ? JSON.stringify({ id: model.id, path: model.path }) : `${model.id} is in ${model.path}`);
}

async function ensureFetched(model: ListedModel, { verbose }: OutputFlags): Promise<void> {
  if (!model.fits) console.error(pc.yellow(`${model.id} needs about ${model.memoryGb} GB of memory to run well.`));
  if (model.fetched) return;
  const { downloadUrl, fetchModel } = await import('@testwright/core/model');
  const url = downloadUrl(model);
  console.error(`Fetching ${model.id} (${model.downloadGb} GB)${verbose ? ` from ${url}` : ''}`);
  let shown = '';
  await fetchModel(url, model.path, {
    onProgress(bytes) {
      const progress = `  ${(bytes / 1e9).toFixed(2)} GB\r`;
      if (process.stderr.isTTY && progress !== shown) process.stderr.write(progress);
      shown = progress;
    },
  });
}

function serve(id: string | undefined, flags: ServerFlags): Promise<void> {
  return withServer(id, flags, (options, signal) => {
    const instructions = [
      `Serving ${options.name} at ${options.baseUrl}. Press Ctrl+C to stop.`,
      'To use it, add this to your Testwright config:',
      `  model: { baseUrl: '${options.baseUrl}', name: '${options.name}', contextTokens: ${options.contextTokens} }`,
    ];
    console.log(flags.json ? JSON.stringify(options) : instructions.join('\n'));
    return new Promise((resolve) => signal.addEventListener('abort', () => resolve()));
  });
}

function chat(id: string | undefined, flags: ServerFlags): Promise<void> {
  return withServer(id, flags, async (options, signal) => {
    const { startChat } = await import('@testwright/core/model');
    const say = startChat(options);
    const prompt = (): unknown => process.stdin.isTTY && process.stderr.write('> ');
    console.error(`Talking to ${options.name}. Press Ctrl+C to leave.`);
    prompt();
    for await (const line of createInterface({ input: process.stdin, signal })) {
      if (line.trim() !== '') {
        const reply = await say(line, signal);
        console.log(flags.json ? JSON.stringify({ message: line, reply }) : reply);
      }
      prompt();
    }
  });
}

/** Runs `task` beside a server, which is stopped however the task ends. */
async function withServer(id: string | undefined, flags: ServerFlags, task: ServerTask): Promise<void> {
  const { requireLlamaServer, startLlamaServer } = await import('@testwright/core/model');
  await requireLlamaServer(flags.llamaServer);
  const { name, path } = await modelFile(id, flags);

  const stopper = new AbortController();
  const stop = (): void => stopper.abort();
  for (const signal of STOP_SIGNALS) process.on(signal, stop);
  try {
    console.error(`Loading ${name}`);
    const { baseUrl, ended } = await startLlamaServer({
      program: flags.llamaServer,
      modelPath: path,
      name,
      port: flags.port ?? 0,
      contextTokens: flags.context,
      onLog: flags.verbose ? (line) => console.error(pc.dim(line)) : undefined,
      signal: stopper.signal,
    });
    const failure = await Promise.race([ended, task({ baseUrl, name, contextTokens: flags.context }, stopper.signal)]);
    if (failure) throw failure;
  } catch (error) {
    // An interruption is the normal way to end.
    if (!stopper.signal.aborted) throw error;
  } finally {
    stop();
    for (const signal of STOP_SIGNALS) process.off(signal, stop);
  }
}

async function modelFile(id: string | undefined, flags: OutputFlags): Promise<{ name: string; path: string }> {
  if (id?.endsWith('.gguf')) {
    if (!existsSync(id)) throw new TestwrightError('PATH_NOT_FOUND', `There is no model file at ${id}.`);
    return { name: basename(id, '.gguf'), path: id };
  }
  const model = chooseModel(id, thisMachine());
  await ensureFetched(model, flags);
  return { name: model.id, path: model.path };
}
