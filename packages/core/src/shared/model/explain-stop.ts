import type { Credential } from './credential.ts';
import type { FatalProblem } from './diagnose.ts';
import type { ResolvedModel } from './resolve-model.ts';

export type StopReason = FatalProblem | 'rate-limit' | 'timeout' | 'failing';

/** What happened, the evidence for it, and what to try next. */
export function explainStop(reason: StopReason, detail: string, model: ResolvedModel): string {
  const server = `The model server at ${model.baseUrl}`;
  switch (reason) {
    case 'key':
      return `${server} refused access (${detail}). ${keyAdvice(model.credential)}`;
    case 'quota':
      return `${server} says that the account's quota or credit is used up (${detail}). Top it up, or use another model.`;
    case 'model':
      return `${server} has no model "${model.name}" (${detail}). Check model.name or TESTWRIGHT_MODEL.`;
    case 'address':
      return `${server} has no chat endpoint for "${model.name}" (${detail}). Check model.baseUrl and model.name.`;
    case 'redirect':
      return `${server} redirected the request (${detail}). If you trust that address, make it model.baseUrl.`;
    case 'unreachable':
      return `${server} cannot be reached (${detail}). Start it, or check model.baseUrl or TESTWRIGHT_BASE_URL.`;
    case 'certificate':
      return `${server} has a certificate that Node does not accept (${detail}). If a proxy or your own authority signed it, set NODE_EXTRA_CA_CERTS to that authority's PEM file.`;
    case 'no-allowance':
      return `${server} allows this account no requests to "${model.name}" (${detail}). Enable billing, or use another model.`;
    case 'rate-limit':
      return `${server} has a rate limit that lasts too long to wait out (${detail}). Run again later, or lower model.concurrency.`;
    case 'timeout':
      return `${server} gave ${detail}. If it is just slow, raise model.timeoutSeconds.`;
    case 'failing':
      return `${server} keeps failing (${detail}). Look at its log, and check that model.baseUrl is an OpenAI-compatible API.`;
  }
}

export function explainUnsetKey(variable: string, model: ResolvedModel): string {
  return `The key for ${model.baseUrl} is missing. Set ${variable} in the environment or in the project's .env file.`;
}

function keyAdvice(credential: Credential): string {
  if (credential.kind === 'key') return `Check the key from ${credential.source}.`;
  if (credential.kind === 'withheld') {
    return `The key from ${credential.source} was not sent, as it was set for ${credential.setFor}. Set TESTWRIGHT_API_KEY beside TESTWRIGHT_BASE_URL.`;
  }
  return 'No key was sent. Set model.apiKeyEnv or TESTWRIGHT_API_KEY.';
}
