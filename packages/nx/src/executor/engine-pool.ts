import type { GenerateReport } from '@testwright/core';
import { Engine, type TurnKeeper } from '@testwright/core/client';

/** Hands engines on from project to project, since starting one costs more than a small project's tests. */
export class EnginePool {
  readonly #turns: TurnKeeper;
  readonly #idle: Engine[] = [];

  constructor(turns: TurnKeeper) {
    this.#turns = turns;
  }

  async use(
    root: string,
    env: NodeJS.ProcessEnv,
    work: (engine: Engine) => Promise<GenerateReport>,
  ): Promise<GenerateReport> {
    const warm = this.#idle.pop();
    const engine = warm?.isAlive ? warm : new Engine(root, { env, turns: this.#turns });
    let isReusable = false;
    try {
      if (engine === warm) engine.moveTo(root, env);
      const report = await work(engine);
      // An engine that has held one project's model key never serves another.
      isReusable = report.model === undefined;
      return report;
    } finally {
      if (isReusable) this.#idle.push(engine);
      else await engine.close();
    }
  }

  async close(): Promise<void> {
    await Promise.all(this.#idle.splice(0).map((engine) => engine.close()));
  }
}
