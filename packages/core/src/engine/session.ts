import type { EngineEvent } from '../shared/reports/generate.ts';
import type { GenerateRequest, Request } from '../shared/requests.ts';
import { envFilesStampOf } from '../shared/up-to-date/project-files.ts';
import { Drafts, type WatchPass } from './drafts.ts';
import { SuiteCache } from './mutation/suite-cache.ts';
import { Project } from './project/project.ts';
import type { Registry } from './seams/registry.ts';
import type { Toolchain } from './toolchain.ts';

/** What a command works with. */
export interface Context {
  project: Project;
  suites: SuiteCache;
  /** Loads the compiler and starts workers, so call it only when there is work. */
  toolchain(): Promise<Toolchain>;
  emit(event: EngineEvent): void;
  signal: AbortSignal;
  /** Present when a watch process asks. */
  watch?: WatchPass;
}

/** A command's connection to its caller. */
type Connection = Pick<Context, 'emit' | 'signal'> & Pick<WatchPass, 'announce'>;

interface OpenProject {
  key: string;
  project: Project;
  suites: SuiteCache;
  toolchain?: Promise<Toolchain>;
}

/** Keeps one project open and warm across commands, and in step with the disk. */
export class Session {
  readonly #root: string;
  readonly #registry: Registry;
  #open: OpenProject | undefined;
  #drafts: Drafts | undefined;

  constructor(root: string, registry: Registry) {
    this.#registry = registry;
    this.#root = root;
  }

  async contextFor(
    request: Request & Pick<GenerateRequest, 'watch'>,
    { emit, announce, signal }: Connection,
  ): Promise<Context> {
    const { config = {}, watch } = request;
    // Vite, the model client and the list of secrets each read `.env` files just once.
    const key = JSON.stringify([config, envFilesStampOf(this.#root)]);
    if (this.#open && (this.#open.key !== key || this.#open.project.isOutdated)) await this.close();
    const open = (this.#open ??= openProjectOf(key, await Project.open(this.#root, config, this.#registry)));
    try {
      const changes = await open.project.refresh();
      open.suites.noteRefresh();
      (await open.toolchain)?.noteChanges(changes);
    } catch (error) {
      // Some changes may have been missed, so no cache can be trusted.
      await this.close();
      throw error;
    }
    if (watch && this.#drafts?.owner !== watch.id) this.#drafts = new Drafts(watch.id, open.project.store);
    const pass = watch && {
      drafts: this.#drafts!,
      isUrgent: Boolean(watch.saved),
      unfinished: new Set<string>(),
      announce,
    };
    return {
      project: open.project,
      suites: open.suites,
      toolchain: () => toolchainOf(open),
      emit,
      signal,
      watch: pass,
    };
  }

  async close(): Promise<void> {
    const open = this.#open;
    this.#open = undefined;
    (await open?.toolchain?.catch(() => undefined))?.close();
    await open?.project.close();
  }
}

function openProjectOf(key: string, project: Project): OpenProject {
  const suites = new SuiteCache(project, async () => (await toolchainOf(open)).suiteRunner);
  const open: OpenProject = { key, project, suites };
  return open;
}

function toolchainOf(open: OpenProject): Promise<Toolchain> {
  return (open.toolchain ??= import('./toolchain.ts').then(({ Toolchain }) =>
    Toolchain.open(open.project, open.suites),
  ));
}
