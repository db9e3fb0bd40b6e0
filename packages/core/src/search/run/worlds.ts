import type { Driver } from '../../sandbox/worker/driver.ts';
import { probes, runtime, type Probe } from '../../sandbox/worker/probe.ts';
import { pulse } from '../../sandbox/worker/pulse.ts';
import { failureOf, LOAD_FUEL, LOAD_LIMIT_MS, type Failure } from '../../sandbox/worker/suite.ts';
import { fuelLimitFor } from '../../sandbox/worker/mutant-runner.ts';
import { workerState, type EvaluatedModule } from '../../sandbox/worker/vitest.ts';
import type { Ambient } from './ambient.ts';

/** One load of the file under test, and of the project files that programs import. Several can be alive at once. */
export interface World {
  modules: Map<string, Record<string, unknown>>;
  /** The files whose state a run has changed since the load. */
  dirty: Set<string>;
  failure?: Failure;
}

/** Loads worlds, re-evaluating only the file under test, what it dirtied, and what imports those. */
export class Worlds {
  readonly #driver: Driver;
  readonly #ambient: Ambient;
  readonly #source: string;
  #helpers: string[];
  /** A module that must load first, because the source is part of an import cycle. */
  entry: string | undefined;
  /** Mutants that act while the modules load. */
  staticMutants = new Set<number>();
  /** The probes of the other modules that were loaded with the source. */
  neighbours: Probe[] = [];
  /** How many modules have been evaluated, as a measure of effort. */
  evaluated = 0;
  #loadFuel = 0;
  readonly #everDirty = new Set<string>();

  constructor(driver: Driver, ambient: Ambient, source: string, helpers: string[]) {
    this.#driver = driver;
    this.#ambient = ambient;
    this.#source = source;
    this.#helpers = helpers.filter((path) => path !== source);
  }

  get probe(): Probe {
    return probes.get(this.#source)!;
  }

  /** The first load. It settles how the file can be loaded, and which helpers are of no use. */
  async open(entries: string[]): Promise<World> {
    const helpers = this.#helpers;
    this.#helpers = [];
    let world = await this.load();
    const { failure } = world;
    for (const entry of failure?.kind === 'error' ? entries : []) {
      this.entry = entry;
      if (!(world = await this.load(-1, 0, true)).failure) break;
    }
    if (world.failure) return { ...world, failure };
    for (const helper of helpers) {
      this.#helpers.push(helper);
      if (await this.#guarded(-1, () => this.#driver.importModule(helper))) this.#helpers.pop();
    }
    this.probe.isTracing = true;
    world = await this.load();
    this.#loadFuel = LOAD_FUEL - runtime.fuel;
    this.staticMutants = new Set(this.probe.infected());
    this.probe.isTracing = false;
    this.probe.clear();
    this.neighbours = loadedSources().flatMap(({ file }) => (file === this.#source ? [] : probes.get(file)!));
    return world;
  }

  noteDirty(world: World): boolean {
    if (runtime.dirty.size === 0) return false;
    for (const path of runtime.dirty) {
      world.dirty.add(path);
      this.#everDirty.add(path);
    }
    runtime.dirty.clear();
    return true;
  }

  /** Worlds of different `variant` get different random numbers and times while they load. */
  async load(mutant = -1, variant = 0, isComplete = false): Promise<World> {
    // A module that the source imports may vary by load too, so such a world gets its own copy of every module.
    const isApart = variant !== 0 && this.#ambient.variesByLoad;
    const shared = isApart
      ? [...workerState().evaluatedModules.idToModuleMap.values()].map(
          (module) =>
            [module, { promise: module.promise, exports: module.exports, evaluated: module.evaluated }] as const,
        )
      : [];
    this.#reset(
      isComplete || isApart || this.#everDirty.has('*') ? [...probes.keys()] : [this.#source, ...this.#everDirty],
    );
    this.#ambient.beginLoad(variant);
    const modules: World['modules'] = new Map();
    const failure = await this.#guarded(mutant, async () => {
      for (const path of [...(this.entry ? [this.entry] : []), this.#source, ...this.#helpers])
        modules.set(path, await this.#driver.importModule(path));
    });
    for (const [module, state] of shared) Object.assign(module, state);
    return { modules, dirty: new Set(), failure };
  }

  async #guarded(mutant: number, load: () => Promise<unknown>): Promise<Failure | undefined> {
    pulse(mutant < 0 ? 'load' : 'mutant', Math.max(mutant, 0), LOAD_LIMIT_MS);
    const probe = probes.get(this.#source);
    if (probe) probe.active = mutant;
    Object.assign(runtime, {
      isLoading: true,
      fuel: mutant < 0 ? LOAD_FUEL : fuelLimitFor(this.#loadFuel),
    });
    const error = await load().then(
      () => undefined,
      (thrown: unknown) => thrown ?? 'it threw',
    );
    runtime.isLoading = false;
    if (probe) probe.active = -1;
    return failureOf(error);
  }

  #reset(paths: string[]): void {
    const { fileToModulesMap, idToModuleMap } = workerState().evaluatedModules;
    const stale = new Set<EvaluatedModule>(paths.flatMap((path) => [...(fileToModulesMap.get(path) ?? [])]));
    for (const module of stale) {
      if (module.promise) this.evaluated++;
      for (const id of module.importers) if (idToModuleMap.has(id)) stale.add(idToModuleMap.get(id)!);
      Object.assign(module, { promise: undefined, exports: undefined, evaluated: false });
    }
  }
}

/** The instrumented modules that have been evaluated since the last collection, in an order that is always the same. */
export function loadedSources(): EvaluatedModule[] {
  return [...workerState().evaluatedModules.idToModuleMap.values()]
    .filter(({ id, file, evaluated }) => evaluated && id === file && probes.has(file))
    .sort((a, b) => (a.id < b.id ? -1 : 1));
}
