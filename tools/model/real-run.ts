/**
 * Runs Testwright against a real llama-server, on four small functions whose valid inputs a model may know and search
 * can hardly find. Build first; prepare.sh gets a server and a model.
 *
 *   npx tsx tools/model/real-run.ts MODEL [--llama-server FILE] [--reply-tokens 256] [--repairs 1]
 *
 * MODEL is a .gguf file, or a name from `testwright model`.
 */
import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { parseArgs } from 'node:util';
import { CLI, generateIn, rejectionsByStage } from './scratch.ts';

const SOURCE = `/** The country of an IBAN whose check digits are right, such as GB82WEST12345698765432. */
export function ibanCountry(iban: string): string | undefined {
  if (iban.length < 15) return undefined;
  const digits = [...(iban.slice(4) + iban.slice(0, 4))].map((letter) => parseInt(letter, 36)).join('');
  return /^\\d+$/.test(digits) && BigInt(digits) % 97n === 1n ? iban.slice(0, 2) : undefined;
}

/** The port in a JSON settings text, or 80. */
export function portOf(json: string): number {
  const settings = JSON.parse(json) as { server?: { port?: number } };
  return settings.server?.port ?? 80;
}

/** Whether a Basic authorization value, such as YWRtaW46eA==, is for the admin. */
export function isAdmin(encoded: string): boolean {
  return atob(encoded).split(':')[0] === 'admin';
}

/** Names the leap day, given a date such as 2024-02-29. */
export function dayName(date: string): string {
  return new Date(date).toISOString().slice(5, 10) === '02-29' ? 'leap day' : 'plain day';
}
`;

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    'llama-server': { type: 'string', default: 'llama-server' },
    'reply-tokens': { type: 'string', default: '256' },
    repairs: { type: 'string', default: '1' },
  },
});
if (positionals.length !== 1) throw new Error('Name one model: a .gguf file, or a name from `testwright model`.');

const serve = ['model', 'serve', ...positionals, '--llama-server', options['llama-server'], '--port', '0', '--json'];
const server = spawn(process.execPath, [CLI, ...serve, '--context', '4096'], { stdio: ['ignore', 'pipe', 'inherit'] });
try {
  const { value: line } = await createInterface({ input: server.stdout })[Symbol.asyncIterator]().next();
  if (line === undefined) throw new Error('The server did not start.');
  const { baseUrl, name } = JSON.parse(line) as { baseUrl: string; name: string };
  const limits = { replyTokens: Number(options['reply-tokens']), repairAttempts: Number(options.repairs) };
  const report = await generateIn(
    { 'src/formats.ts': SOURCE, 'src/globals.d.ts': 'declare function atob(encoded: string): string;' },
    { model: { baseUrl, name, temperature: 0, ...limits } },
  );
  const { requests, promptTokens, replyTokens, candidates, kept, killedBeyondSearch, passedOver } = report.model!;
  const summary = {
    model: name,
    requests,
    promptTokens,
    replyTokens,
    candidates,
    kept,
    shareKept: candidates === 0 ? null : kept / candidates,
    killedBeyondSearch,
    mutants: report.mutants,
    rejected: rejectionsByStage(report),
    passedOver,
    seconds: Math.round(report.seconds),
  };
  console.log(JSON.stringify(summary, null, 2));
} finally {
  server.kill();
}
