import type { ModelOptions } from '../../shared/config/model-schema.ts';

export interface Preset {
  id: string;
  label: string;
  /** What the user needs to know to complete or correct `options`. */
  hint: string;
  /** Never holds a model name, and lacks `baseUrl` where each user has their own. */
  options: ModelOptions;
}

/** Local servers sample at up to 1.0 unless told otherwise, which is too loose for code. */
const local = { temperature: 0.2 };

export const presets: readonly Preset[] = [
  {
    id: 'openai',
    label: 'OpenAI',
    hint: 'needs a key in OPENAI_API_KEY',
    options: { baseUrl: 'https://api.openai.com/v1', apiKeyEnv: 'OPENAI_API_KEY' },
  },
  {
    id: 'azure',
    label: 'Azure OpenAI',
    hint: 'the address is https://RESOURCE.openai.azure.com, and the model is your deployment',
    options: { apiKeyEnv: 'AZURE_OPENAI_API_KEY' },
  },
  {
    id: 'ollama',
    label: 'Ollama',
    hint: '`ollama list` shows the model names',
    options: { baseUrl: 'http://localhost:11434/v1', ...local },
  },
  {
    id: 'lm-studio',
    label: 'LM Studio',
    hint: 'start its local server first',
    options: { baseUrl: 'http://localhost:1234/v1', ...local },
  },
  {
    id: 'llama.cpp',
    label: 'llama.cpp',
    hint: 'also for `testwright model serve`; older builds of llama-server use port 8080',
    options: { baseUrl: 'http://127.0.0.1:9931/v1', ...local },
  },
  {
    id: 'vllm',
    label: 'vLLM',
    hint: 'the model is the one given to `vllm serve`',
    options: { baseUrl: 'http://localhost:8000/v1', concurrency: 4, ...local },
  },
  {
    id: '9router',
    label: '9Router',
    hint: 'runs on this machine, but passes your code on to its providers',
    options: { baseUrl: 'http://localhost:20128/v1', concurrency: 4, contextTokens: 32_768 },
  },
  {
    id: 'openrouter',
    label: 'OpenRouter',
    hint: 'needs a key in OPENROUTER_API_KEY',
    options: { baseUrl: 'https://openrouter.ai/api/v1', apiKeyEnv: 'OPENROUTER_API_KEY' },
  },
];
