import type { EngineEvent } from '../shared/reports/generate.ts';
import type { GenerateRequest, Request } from '../shared/requests.ts';
import { envFilesStampOf } from '../shared/up-to-date/project-files.ts';
import { Drafts, type WatchPass } from './drafts.ts';
import { Project } from './project/project.ts';
import type { Registry } from './seams/registry.ts';
import type { Toolchain } from './toolchain.ts';

/** What a command works with. */
export interface Context {
  project: Project;
  /** Loads the compiler and starts workers, so call it only when there is work. */
  toolchain(): Promise<Toolchain>;
  emit(event: EngineEvent): void;
  signal: AbortSignal;
  /** Present when a watch process asks. */
  watch?: WatchPass;
}

/** A command's connection to its caller. */
type Line = Pick<Context, 'emit' | 'signal'> & Pick<WatchPass, 'announce'>;

/** Keeps one project open and warm across commands, and in step with the disk. */
export class Session {
  readonly #root: string;
  readonly #registry: Registry;
  #open: { key: string; project: Project; toolchain?: Promise<Toolchain> } | undefined;
  #drafts: Drafts | undefined;

  constructor(root: string, registry: Registry) {
    this.#registry = registry;
    this.#root = root;
  }

  async contextFor(
    request: Request & Pick<GenerateRequest, 'watch'>,
    { emit, announce, signal }: Line,
  ): Promise<Context> {
    const { config = {}, watch } = request;
    // Vite, the model client and the list of secrets each read `.env` files just once.
    const key = JSON.stringify([config, envFilesStampOf(this.#root)]);
    if (this.#open && (this.#open.key !== key || this.#open.project.isOutdated)) await this.close();
    const open = (this.#open ??= { key, project: await Project.open(this.#root, config, this.#registry) });
    try {
      const changes = await open.project.refresh();
      (await open.toolchain)?.noteChanges(changes);
    } catch (error) {
      // Some changes may have gone unheeded, so nothing that is warm can be trusted.
      await this.close();
      throw error;
    }
    const toolchain = (): Promise<Toolchain> =>
      (open.toolchain ??= import('./toolchain.ts').then(({ Toolchain }) => Toolchain.open(open.project)));
    if (watch && this.#drafts?.owner !== watch.id) this.#drafts = new Drafts(watch.id, open.project.store);
    const pass = watch && {
      drafts: this.#drafts!,
      isUrgent: Boolean(watch.saved),
      unfinished: new Set<string>(),
      announce,
    };
    return { project: open.project, toolchain, emit, signal, watch: pass };
  }

  async close(): Promise<void> {
    const open = this.#open;
    this.#open = undefined;
    (await open?.toolchain?.catch(() => undefined))?.close();
    await open?.project.close();
  }
}
