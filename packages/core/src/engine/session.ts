import type { Config } from '../config/schema.ts';
import type { GenerateRequest } from '../generate/generate.ts';
import { Project } from '../project/project.ts';
import { envFilesStampOf } from '../receipt/survey.ts';
import type { EngineEvent } from '../report.ts';
import { Drafts, type WatchPass } from '../watch/drafts.ts';
import type { Workshop } from './workshop.ts';

/** What every command takes. */
export interface Request {
  /** Files or folders to work on. By default, the whole project. */
  paths?: string[];
  /** What `paths` are relative to. By default, the project's root. */
  cwd?: string;
  /** Settings that take precedence over the config files. */
  config?: Config;
}

/** What a command works with. */
export interface Context {
  project: Project;
  /** Loads the compiler and starts workers, so call it only when there is work. */
  workshop(): Promise<Workshop>;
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
  #open: { key: string; project: Project; workshop?: Promise<Workshop> } | undefined;
  #drafts: Drafts | undefined;

  constructor(root: string) {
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
    const open = (this.#open ??= { key, project: await Project.open(this.#root, config) });
    try {
      const changes = await open.project.refresh();
      (await open.workshop)?.noteChanges(changes);
    } catch (error) {
      // Some changes may have gone unheeded, so nothing that is warm can be trusted.
      await this.close();
      throw error;
    }
    const workshop = (): Promise<Workshop> =>
      (open.workshop ??= import('./workshop.ts').then(({ Workshop }) => Workshop.open(open.project)));
    if (watch && this.#drafts?.owner !== watch.id) this.#drafts = new Drafts(watch.id, open.project.store);
    const pass = watch && {
      drafts: this.#drafts!,
      isUrgent: Boolean(watch.saved),
      unfinished: new Set<string>(),
      announce,
    };
    return { project: open.project, workshop, emit, signal, watch: pass };
  }

  async close(): Promise<void> {
    const open = this.#open;
    this.#open = undefined;
    (await open?.workshop?.catch(() => undefined))?.close();
    await open?.project.close();
  }
}
