import { createModelClient } from '../../shared/model/client.ts';
import type { ResolvedModel } from '../../shared/model/resolve-model.ts';

export type ConnectionCheck = { ok: true; milliseconds: number } | { ok: false; message: string };

/** Long enough for a local server to load its model, and short enough for someone to sit through. */
const PATIENCE_SECONDS = 120;

/** Asks for one word. Listing the models would be cheaper, but would prove neither the key's credit nor the model. */
export async function checkConnection(model: ResolvedModel, signal?: AbortSignal): Promise<ConnectionCheck> {
  const started = performance.now();
  const patience = new AbortController();
  const client = createModelClient(
    { ...model, replyTokens: 16, timeoutSeconds: Math.min(model.timeoutSeconds, PATIENCE_SECONDS) },
    {
      onWait({ milliseconds, detail }) {
        if (performance.now() - started + milliseconds > PATIENCE_SECONDS * 1000) patience.abort(detail);
      },
    },
  );
  const failed = (detail: string): ConnectionCheck => ({
    ok: false,
    message: `The model server at ${model.baseUrl} did not answer a trial request (${detail}).`,
  });

  try {
    const outcome = await client.complete([{ role: 'user', content: 'Reply with the word OK.' }], {
      signal: AbortSignal.any(signal ? [signal, patience.signal] : [patience.signal]),
    });
    switch (outcome.kind) {
      case 'text':
      case 'cut-off':
        return { ok: true, milliseconds: Math.round(performance.now() - started) };
      case 'stopped':
        return { ok: false, message: outcome.error.message };
      case 'unusable':
        return failed(outcome.detail);
      case 'overflow':
        return failed('the context window is too small for it');
      case 'token-cap':
        return failed('model.maxTokensPerRun is too small for it');
    }
  } catch (error) {
    if (patience.signal.aborted) return failed(String(patience.signal.reason));
    throw error;
  }
}
