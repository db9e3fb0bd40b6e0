import { z } from 'zod';

export const baseUrlSchema = z
  .url({ protocol: /^https?$/, error: 'must be an http:// or https:// address, such as http://localhost:11434/v1' })
  // The address is printed in messages, so it must be free of secrets.
  .regex(/^[^/]*\/\/[^@/?#]*(\/[^?#]*)?$/, 'must not hold credentials or a query; use apiKeyEnv and azureApiVersion');

const tokens = z.int().positive();

/** A local server may cut a long prompt without a word. A hosted model often reasons first, which counts as reply. */
const DEFAULT_WINDOWS = { local: 4096, hosted: 32_768 };
const LONGEST_DEFAULT_REPLY = 8192;

export const modelSchema = z
  .strictObject({
    baseUrl: baseUrlSchema.optional().describe('Address of an OpenAI-compatible server, with or without /v1.'),
    name: z.string().min(1).optional().describe('The model to ask. On Azure, the name of the deployment.'),
    apiKeyEnv: z
      .string()
      .regex(/^[A-Za-z_]\w*$/, 'must be the name of an environment variable, not the key itself')
      .optional()
      .describe('The variable, in the environment or in .env, that holds the key for baseUrl.'),
    apiKey: z.string().min(1).optional().describe('The key for baseUrl. Prefer apiKeyEnv, which keeps it out of git.'),
    azureApiVersion: z
      .string()
      .min(1)
      .optional()
      .describe("Selects Azure OpenAI's dated API, such as 2024-10-21. Leave it out for Azure's v1 API."),
    temperature: z.number().min(0).max(2).optional().describe("Sampling temperature. By default, the server's own."),
    reasoningEffort: z
      .enum(['none', 'minimal', 'low', 'medium', 'high', 'xhigh', 'max'])
      .optional()
      .describe("How long a reasoning model thinks before it answers. By default, the server's own."),
    timeoutSeconds: z.number().positive().max(86_400).default(900).describe('How long one reply may take.'),
    concurrency: z
      .int()
      .positive()
      .optional()
      .describe('Requests in flight at once. By default 1 for a server on this machine, otherwise 4.'),
    contextTokens: tokens
      .optional()
      .describe('The window that prompt and reply share. By default 32768 for a remote https server, otherwise 4096.'),
    replyTokens: tokens
      .optional()
      .describe('The part of contextTokens kept for the reply, reasoning included. By default a quarter, up to 8192.'),
    maxTokensPerRun: tokens.default(500_000).describe('The most tokens that one run or watch process may spend.'),
    systemPrompt: z.string().min(1).optional().describe('Replaces the built-in system prompt.'),
    namingStyle: z.string().min(1).optional().describe('How to name tests, such as "should ... when ...".'),
    instructions: z.string().min(1).optional().describe('Extra instructions, added to every prompt.'),
    repairAttempts: z
      .int()
      .min(0)
      .default(2)
      .describe('Further requests after each first one, to fix tests and kill what is left.'),
    retitle: z.boolean().default(false).describe("Has the model rename search's new tests, in one request per file."),
    writeAllTests: z.boolean().default(false).describe('Has the model write every test, not only what search left.'),
  })
  .refine(({ apiKey, apiKeyEnv }) => apiKey === undefined || apiKeyEnv === undefined, {
    path: ['apiKey'],
    error: 'cannot be set together with apiKeyEnv; keep one of them',
  })
  .refine(({ replyTokens = 0, contextTokens = Infinity }) => replyTokens < contextTokens, {
    path: ['replyTokens'],
    error: 'must be less than contextTokens, which also has to hold the prompt',
  })
  .describe('An OpenAI-compatible model that writes the tests which search cannot.');

/** The `model` key as a user writes it. */
export type ModelOptions = z.input<typeof modelSchema>;

/** The `model` key with its defaults filled in. */
export type ModelSettings = z.output<typeof modelSchema> & { contextTokens: number; replyTokens: number };

/** Fills in the defaults, of which the window depends on where the model runs. */
export function modelSettingsOf(options: ModelOptions | undefined, place: keyof typeof DEFAULT_WINDOWS): ModelSettings {
  const given = modelSchema.parse(options ?? {});
  const { contextTokens = Math.max(DEFAULT_WINDOWS[place], 2 * (given.replyTokens ?? 0)) } = given;
  const { replyTokens = Math.min(Math.floor(contextTokens / 4), LONGEST_DEFAULT_REPLY) } = given;
  return { ...given, contextTokens, replyTokens };
}
