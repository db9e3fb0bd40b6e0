import type { Drive, FileFacts, Subject } from '../../shared/facts.ts';
import { heartbeat } from '../../worker/runtime/heartbeat.ts';
import { LOAD_LIMIT_MS } from '../../worker/runtime/suite.ts';
import { bounded } from '../../worker/search/run/bounded.ts';
import { inOrder, type ComponentScenario, type HookScenario, type NamedValues, type RouteScenario } from '../drive.ts';
import type { AppDraft } from '../script.ts';
import { ExpressStage } from './express-stage.ts';
import { ReactStage } from './react-stage.ts';

type Callable = (...args: unknown[]) => unknown;

/** Hands each scenario to the stage for its kind of subject. */
export class Stages {
  readonly #subjects: Subject[];
  #react: ReactStage | undefined;
  #express: ExpressStage | undefined;

  private constructor(subjects: Subject[]) {
    this.#subjects = subjects;
  }

  static async open({ path, subjects, vocabulary }: FileFacts): Promise<Stages> {
    heartbeat('load', 0, LOAD_LIMIT_MS);
    const stages = new Stages(subjects);
    const kinds = new Set(subjects.map(({ drive }) => drive!.kind));
    if (kinds.has('component') || kinds.has('hook')) stages.#react = new ReactStage(path, vocabulary.strings);
    if (kinds.has('router') || kinds.has('app')) stages.#express = new ExpressStage(path);
    await stages.#react?.warmUp();
    return stages;
  }

  play(index: number, subject: unknown, provider: unknown, scenario: unknown): Promise<object> {
    const { kind, parameters } = this.#subjects[index]!.drive!;
    const listed = (args: NamedValues = {}): unknown[] => inOrder(parameters ?? [], args);
    const run = async (): Promise<object> => {
      if (kind === 'component') return this.#react!.playComponent(subject, scenario as ComponentScenario);
      if (kind === 'hook')
        return this.#react!.playHook(subject as Callable, listed, provider, scenario as HookScenario);
      this.#express!.script = [];
      const made = parameters ? (subject as Callable)(...listed((scenario as RouteScenario).args)) : subject;
      return this.#express!.play(made, kind === 'app', scenario as RouteScenario);
    };
    return bounded(run());
  }

  /** What the last scenario of this kind came down to. */
  lastRun(kind: Drive['kind']): Pick<AppDraft, 'script' | 'before'> {
    if (kind === 'router' || kind === 'app') return { script: this.#express!.script, before: new Set() };
    return { script: this.#react!.script, before: this.#react!.before };
  }
}
