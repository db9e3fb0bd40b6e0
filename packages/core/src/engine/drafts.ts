import type { DraftChange } from '../shared/reports/drafts.ts';
import type { Store } from '../shared/store.ts';

/** What one watch process wrote for one source file. Only text that still matches it counts as a draft. */
export interface DraftRecord {
  testFile: string;
  /** The keys of the tests, hooks, blocks and top-level names that it wrote. */
  keys: string[];
}

interface Backup {
  owner: string;
  records: [string, DraftRecord][];
}

/** The drafts of one watch process. A copy in the cache carries them over to its next engine, after a config edit. */
export class Drafts {
  readonly owner: string;
  readonly #store: Store;
  readonly #records: Map<string, DraftRecord>;

  constructor(owner: string, store: Store) {
    const backup = store.read<Backup>('drafts');
    this.owner = owner;
    this.#store = store;
    this.#records = new Map(backup?.owner === owner ? backup.records : []);
  }

  get sources(): string[] {
    return [...this.#records.keys()];
  }

  of(source: string): DraftRecord | undefined {
    return this.#records.get(source);
  }

  set(source: string, record: DraftRecord | undefined): void {
    if (record) this.#records.set(source, record);
    else this.#records.delete(source);
    this.#store.write('drafts', { owner: this.owner, records: [...this.#records] } satisfies Backup);
  }
}

/** One request of a watch process. */
export interface WatchPass {
  drafts: Drafts;
  /** It answers a save, so speed comes before completeness. */
  isUrgent: boolean;
  /** The sources on which it did only a part of the work. */
  unfinished: Set<string>;
  announce(changes: DraftChange[]): void;
}
