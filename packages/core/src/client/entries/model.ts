// Checking, fetching and serving a model. Import it only when it is needed.
export { startChat, type LocalModelOptions } from '../model/chat.ts';
export { checkConnection } from '../model/check-connection.ts';
export { downloadUrl, fetchModel } from '../model/fetch-model.ts';
export { requireLlamaServer, startLlamaServer } from '../model/llama-server.ts';
export { resolveModel } from '../../shared/model/resolve-model.ts';
