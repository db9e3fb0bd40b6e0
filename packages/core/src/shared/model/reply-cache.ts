import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { writeFile } from 'atomically';
import { z } from 'zod';

const entrySchema = z.object({ kind: z.enum(['text', 'cut-off']), text: z.string() });

export type CachedReply = z.output<typeof entrySchema>;

export interface CacheSlot {
  read(): Promise<CachedReply | undefined>;
  write(reply: CachedReply): Promise<void>;
}

/** The place in `folder` for the reply to `request`, of which only a hash is stored. */
export function cacheSlot(folder: string, request: unknown): CacheSlot {
  const path = join(folder, `${createHash('sha256').update(JSON.stringify(request)).digest('hex')}.json`);
  return {
    // A missing or damaged entry just means asking again.
    read: () =>
      readFile(path, 'utf8')
        .then((json) => entrySchema.parse(JSON.parse(json)))
        .catch(() => undefined),
    // A full disk must not cost a reply that has been paid for.
    write: (reply) => writeFile(path, JSON.stringify(reply), { fsync: false, timeout: 500 }).catch(() => undefined),
  };
}
