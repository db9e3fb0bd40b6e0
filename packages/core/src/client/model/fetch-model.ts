import { createReadStream, createWriteStream, statSync } from 'node:fs';
import { mkdir, rename, rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { EnvHttpProxyAgent, fetch } from 'undici';
import { messageOf, TestwrightError } from '../../shared/errors.ts';
import type { ListedModel } from './catalogue.ts';

export interface FetchOptions {
  onProgress?: (receivedBytes: number) => void;
  signal?: AbortSignal;
}

const GGUF_MAGIC = 'GGUF';

export function downloadUrl({ repository, file }: Pick<ListedModel, 'repository' | 'file'>): string {
  const hub = (process.env.HF_ENDPOINT || 'https://huggingface.co').replace(/\/+$/, '');
  return `${hub}/${repository}/resolve/main/${file}`;
}

/** Downloads a GGUF file to `path`, which appears only once it is whole. An interrupted download carries on. */
export async function fetchModel(url: string, path: string, options: FetchOptions = {}): Promise<void> {
  const partial = `${path}.part`;
  try {
    await mkdir(dirname(path), { recursive: true });
    await download(url, partial, options);
    const start = await buffer(createReadStream(partial, { end: GGUF_MAGIC.length - 1 }));
    if (start.toString() !== GGUF_MAGIC) {
      await rm(partial);
      throw new Error('what arrived is not a GGUF file');
    }
    await rename(partial, path);
  } catch (error) {
    options.signal?.throwIfAborted();
    const reason = messageOf((error as Error).cause ?? error) || messageOf(error);
    throw new TestwrightError(
      'MODEL_UNUSABLE',
      `Could not fetch ${url} (${reason}). Run the command again to carry on, or save that file as ${path} yourself.`,
    );
  }
}

async function download(url: string, partial: string, options: FetchOptions): Promise<void> {
  const { onProgress, signal } = options;
  const kept = statSync(partial, { throwIfNoEntry: false })?.size ?? 0;
  const response = await fetch(url, {
    headers: kept > 0 ? { range: `bytes=${kept}-` } : {},
    dispatcher: new EnvHttpProxyAgent(),
    signal,
  });
  if (!response.ok || response.body === null) {
    await response.body?.cancel();
    if (response.status !== 416 || kept === 0) throw new Error(`HTTP ${response.status}`);
    // The server's file is no longer than the kept part, so that part cannot be trusted.
    await rm(partial);
    return download(url, partial, options);
  }

  const resumed = response.status === 206;
  let received = resumed ? kept : 0;
  await pipeline(
    response.body,
    async function* (chunks: AsyncIterable<Uint8Array>) {
      for await (const chunk of chunks) {
        received += chunk.length;
        onProgress?.(received);
        yield chunk;
      }
    },
    createWriteStream(partial, { flags: resumed ? 'a' : 'w' }),
  );
}
