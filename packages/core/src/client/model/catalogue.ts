import { existsSync } from 'node:fs';
import { homedir, totalmem } from 'node:os';
import { join } from 'node:path';
import { TestwrightError } from '../../shared/errors.ts';

export interface CatalogueModel {
  id: string;
  /** A repository on huggingface.co, and the GGUF file in it. */
  repository: string;
  file: string;
  downloadGb: number;
  /** The machine's total memory that leaves room for an editor and a test run beside the model. */
  memoryGb: number;
}

export interface ListedModel extends CatalogueModel {
  path: string;
  fetched: boolean;
  fits: boolean;
  recommended: boolean;
}

export interface Machine {
  memoryGb: number;
  modelsFolder: string;
}

/** Instruction-tuned code models under Apache 2.0, at four bits a weight, smallest first. */
const catalogue: readonly CatalogueModel[] = [
  {
    id: 'qwen2.5-coder-1.5b',
    repository: 'Qwen/Qwen2.5-Coder-1.5B-Instruct-GGUF',
    file: 'qwen2.5-coder-1.5b-instruct-q4_k_m.gguf',
    downloadGb: 1.1,
    memoryGb: 4,
  },
  {
    id: 'qwen2.5-coder-7b',
    repository: 'Qwen/Qwen2.5-Coder-7B-Instruct-GGUF',
    file: 'qwen2.5-coder-7b-instruct-q4_k_m.gguf',
    downloadGb: 4.7,
    memoryGb: 12,
  },
  {
    id: 'qwen2.5-coder-14b',
    repository: 'Qwen/Qwen2.5-Coder-14B-Instruct-GGUF',
    file: 'qwen2.5-coder-14b-instruct-q4_k_m.gguf',
    downloadGb: 9,
    memoryGb: 24,
  },
  {
    id: 'qwen3-coder-30b',
    repository: 'unsloth/Qwen3-Coder-30B-A3B-Instruct-GGUF',
    file: 'Qwen3-Coder-30B-A3B-Instruct-Q4_K_M.gguf',
    downloadGb: 18.6,
    memoryGb: 32,
  },
];

export function thisMachine(): Machine {
  // A container's limit is 0 or undefined when there is none.
  const bytes = Math.min(totalmem(), process.constrainedMemory() || Infinity);
  const cacheFolder = process.env.XDG_CACHE_HOME || join(homedir(), '.cache');
  // The system reports a little less than is installed.
  return { memoryGb: Math.ceil(bytes / 2 ** 30), modelsFolder: join(cacheFolder, 'testwright', 'models') };
}

export function listModels({ memoryGb, modelsFolder }: Machine): ListedModel[] {
  const largestThatFits = catalogue.findLast((model) => model.memoryGb <= memoryGb);
  return catalogue.map((model) => {
    const path = join(modelsFolder, model.file);
    const fits = model.memoryGb <= memoryGb;
    return { ...model, path, fetched: existsSync(path), fits, recommended: model === largestThatFits };
  });
}

/** The model called `id`. Without one: the largest that fits, preferring those already fetched. */
export function chooseModel(id: string | undefined, machine: Machine): ListedModel {
  const models = listModels(machine);
  const chosen =
    id === undefined
      ? (models.findLast((model) => model.fits && model.fetched) ?? models.find((model) => model.recommended))
      : models.find((model) => model.id === id);
  if (chosen) return chosen;
  const problem = id === undefined ? `No model fits in ${machine.memoryGb} GB of memory` : `There is no model "${id}"`;
  throw new TestwrightError('BAD_USAGE', `${problem}. Name one of ${models.map((model) => model.id).join(', ')}.`);
}
