// A process that keeps the project's ESLint loaded, since its start costs far more than a file does.
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { messageOf } from '../../shared/errors.ts';
import { overlayFiles } from './overlay.ts';

export interface EslintRequest {
  path: string;
  text: string;
  mayFix: boolean;
}

export interface EslintMessage {
  ruleId: string | null;
  severity: number;
  message: string;
  fatal?: boolean;
  line?: number;
  column?: number;
  endLine?: number;
  endColumn?: number;
  nodeType?: string;
}

export interface EslintResult {
  messages: EslintMessage[];
  output?: string;
}

export type EslintReply = EslintResult | { error: string };

type EslintClass = new (options: object) => { lintText(text: string, options: object): Promise<EslintResult[]> };

interface EslintPackage {
  /** From 8.57. */
  loadESLint?(options: { useFlatConfig: boolean }): Promise<EslintClass>;
  ESLint: EslintClass;
}

/** Their fixes would make a test wait for a timer that it has yet to advance, hide a block's title, or undo a remedy. */
const HARMFUL_FIXES = /\/(valid-expect|prefer-describe-function-title|non-nullable-type-assertion-style)$/;

const [folder, format] = process.argv.slice(2) as [string, 'flat' | 'eslintrc'];
const files = overlayFiles();
let mayFix = false;
let eslint: Promise<InstanceType<EslintClass>> | undefined;

async function open(): Promise<InstanceType<EslintClass>> {
  const require = createRequire(join(folder, 'package.json'));
  const { loadESLint, ESLint } = require(folder) as EslintPackage;
  const useFlatConfig = format === 'flat';
  const Linter =
    (await loadESLint?.({ useFlatConfig })) ??
    (useFlatConfig ? (require('eslint/use-at-your-own-risk') as { FlatESLint: EslintClass }).FlatESLint : ESLint);
  return new Linter({ fix: ({ ruleId }: EslintMessage) => mayFix && !HARMFUL_FIXES.test(ruleId ?? '') });
}

async function answer(request: EslintRequest): Promise<EslintResult> {
  mayFix = request.mayFix;
  files.set(request.path, request.text);
  const [result] = await (await (eslint ??= open())).lintText(request.text, { filePath: request.path });
  return { messages: result?.messages ?? [], output: result?.output };
}

process.on('message', async (request: EslintRequest) => {
  // A config that waits for an answer on the closed stdin then ends this process, as it would end ESLint's own.
  process.channel!.unref();
  const reply: EslintReply = await answer(request).catch((error: unknown) => ({ error: messageOf(error) }));
  process.channel?.ref();
  process.send!(reply);
});
process.on('disconnect', () => process.exit());
