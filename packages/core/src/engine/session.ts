import type { Config } from '../config/schema.ts';
import { Project } from '../project/project.ts';
import type { EngineEvent } from '../report.ts';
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
}

/** Keeps one project open and warm across commands, and in step with the disk. */
export class Session {
  readonly #root: string;
  #open: { key: string; project: Project; workshop?: Promise<Workshop> } | undefined;

  constructor(root: string) {
    this.#root = root;
  }

  async contextFor({ config = {} }: Request, emit: Context['emit'], signal: AbortSignal): Promise<Context> {
    const key = JSON.stringify(config);
    if (this.#open && (this.#open.key !== key || this.#open.project.isOutdated)) await this.close();
    const open = (this.#open ??= { key, project: await Project.open(this.#root, config) });
    const changes = await open.project.refresh();
    (await open.workshop)?.noteChanges(changes);
    const workshop = (): Promise<Workshop> =>
      (open.workshop ??= import('./workshop.ts').then(({ Workshop }) => Workshop.open(open.project)));
    return { project: open.project, workshop, emit, signal };
  }

  async close(): Promise<void> {
    const open = this.#open;
    this.#open = undefined;
    (await open?.workshop?.catch(() => undefined))?.close();
    await open?.project.close();
  }
}
