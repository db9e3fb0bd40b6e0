export interface Endpoint {
  /** The address that `/chat/completions` or `/responses` is added to. */
  url: string;
  dialect: 'openai' | 'azure' | 'azure-dated' | 'compatible';
  isLoopback: boolean;
  /** The address itself names the Responses API. */
  isResponses?: boolean;
}

const AZURE_HOST = /\.(openai|services\.ai|cognitiveservices)\.azure\.com$/;
const LOOPBACK_HOST = /^(localhost|127(\.\d+){3}|\[::1\])$/;
const API_PATH = /\/(chat\/completions|responses)$/;

export function endpointOf(model: { baseUrl: string; name: string; azureApiVersion?: string }): Endpoint {
  const { origin, hostname, pathname } = new URL(model.baseUrl);
  const dialect = model.azureApiVersion === undefined ? dialectOf(hostname) : 'azure-dated';
  return {
    url: origin + apiPath(pathname.replace(/\/+$/, ''), dialect, model.name),
    dialect,
    isLoopback: LOOPBACK_HOST.test(hostname),
    isResponses: /\/responses\/*$/.test(pathname),
  };
}

/** A server on this machine or its network rarely has a certificate. */
export function isHosted(baseUrl: string): boolean {
  const { protocol, hostname } = new URL(baseUrl);
  return protocol === 'https:' && !LOOPBACK_HOST.test(hostname);
}

function dialectOf(hostname: string): Endpoint['dialect'] {
  if (AZURE_HOST.test(hostname)) return 'azure';
  return /(^|\.)api\.openai\.com$/.test(hostname) ? 'openai' : 'compatible';
}

function apiPath(path: string, dialect: Endpoint['dialect'], modelName: string): string {
  // A full address is the way to reach a server whose path has no version.
  if (API_PATH.test(path)) return path.replace(API_PATH, '');
  const resource = path.replace(/(\/openai(\/.*)?|\/v1)$/, '');
  if (dialect === 'azure-dated') return `${resource}/openai/deployments/${encodeURIComponent(modelName)}`;
  if (dialect === 'azure') return `${resource}/openai/v1`;
  return /\/v\d/.test(path) ? path : `${path}/v1`;
}
