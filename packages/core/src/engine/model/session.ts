import { hashOf } from '../../shared/files.ts';
import type { ModelClient } from '../../shared/model/client.ts';
import type { Completion } from '../../shared/model/completion.ts';
import type { ResolvedModel } from '../../shared/model/resolve-model.ts';
import type { Context } from '../session.ts';
import { modelOf } from './settings.ts';

/** Shorter pauses pass unnoticed. */
const NOTABLE_WAIT_MS = 5000;

interface SharedClient {
  client: Promise<ModelClient>;
  /** That of the command which is running. */
  emit: Context['emit'];
  warned: Set<string>;
}

/** The engine's process lasts as long as one run or one watch process, and so do its token cap and a stop. */
const clients = new Map<string, SharedClient>();

/**
 * The run's client, if a model is configured. It caches replies, keeps the project's secrets out of prompts,
 * and warns once when it stops or reaches its token cap.
 */
export async function modelClientOf(context: Context): Promise<ModelClient | undefined> {
  const model = modelOf(context.project);
  if (!model) return undefined;
  const shared = sharedFor(model, context);
  const [client, { secrets }] = await Promise.all([shared.client, context.toolchain()]);
  return {
    async complete(messages, options) {
      const safe = messages.map(({ role, content }) => ({ role, content: secrets.redact(content) }));
      const outcome = await client.complete(safe, { signal: context.signal, ...options });
      const message = warningFor(outcome, model);
      if (message && !shared.warned.has(outcome.kind)) context.emit({ type: 'warning', message });
      if (message) shared.warned.add(outcome.kind);
      return outcome;
    },
    get promptBudget() {
      return client.promptBudget;
    },
    get usage() {
      return client.usage;
    },
    get stopped() {
      return client.stopped;
    },
  };
}

function sharedFor(model: ResolvedModel, { project, emit }: Context): SharedClient {
  const key = hashOf(JSON.stringify([model, model.credential.kind === 'key' && model.credential.reveal()]));
  const shared: SharedClient = clients.get(key) ?? {
    emit,
    warned: new Set(),
    client: import('../../shared/model/client.ts').then(({ createModelClient }) =>
      createModelClient(model, {
        cacheFolder: `${project.store.folder}/replies`,
        onWait({ milliseconds, detail }) {
          const message = `Waiting ${Math.ceil(milliseconds / 1000)} s for the model server (${detail}).`;
          if (milliseconds >= NOTABLE_WAIT_MS) shared.emit({ type: 'warning', message });
        },
      }),
    ),
  };
  shared.emit = emit;
  clients.set(key, shared);
  return shared;
}

function warningFor(outcome: Completion, { maxTokensPerRun }: ResolvedModel): string | undefined {
  if (outcome.kind === 'stopped') return outcome.error.message;
  return outcome.kind === 'token-cap'
    ? `The model's cap of ${maxTokensPerRun} tokens is reached. A new run carries on; or raise model.maxTokensPerRun.`
    : undefined;
}
