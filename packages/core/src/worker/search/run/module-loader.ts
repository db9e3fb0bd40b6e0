import { isAbsolute } from 'node:path';
import { formatWithOptions, stripVTControlCharacters } from 'node:util';
import { loadedModules, saveModules } from '../../../host/worker/modules.ts';
import { MOCKED_BY_SET_UP } from '../../../shared/import-failure.ts';
import type { Failure } from '../../../shared/jobs/failure.ts';
import { fuelLimitFor } from '../../mutation/mutant-runner.ts';
import { dropRequired } from '../../runtime/commonjs.ts';
import type { Driver } from '../../runtime/driver.ts';
import { heartbeat } from '../../runtime/heartbeat.ts';
import { loadedSources, unload } from '../../runtime/modules.ts';
import { probes, runtime, type Probe } from '../../runtime/probe.ts';
import { failureOf, LOAD_FUEL, LOAD_LIMIT_MS } from '../../runtime/suite.ts';
import { EFFORT } from '../tuning.ts';
import type { Ambient } from './ambient.ts';

const MAX_LOAD_ATTEMPTS = 30;
/** For a failure that names no variable, and so may have nothing to do with them. */
const MAX_BLIND_ATTEMPTS = 7;

/** What to load again, with all that imports it: the source, also what runs have changed, or everything. */
export type ReloadScope = 'source' | 'changed' | 'all';

/** One load of the file under test, and of the project files that programs import. Several can be alive at once. */
export interface ModuleSet {
  modules: Map<string, Record<string, unknown>>;
  /** The files whose state a run has changed since the load. */
  dirty: Set<string>;
  /** The arguments that each mock target got while they loaded. */
  mockCalls: Map<number, unknown[][]>;
  /** Evaluates the source anew as part of a run, so with that run's variables, mocks and mutant. */
  reload(): Promise<Record<string, unknown>>;
  failure?: Failure;
}

/** For evaluating what needs nothing of the project. */
export const NO_MODULES: ModuleSet = {
  modules: new Map(),
  dirty: new Set(),
  mockCalls: new Map(),
  reload: () => Promise.resolve({}),
};

/** Loads module sets, re-evaluating only the file under test, what it dirtied, and what imports those. */
export class ModuleLoader {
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
  /** What all loads so far have cost, in runs of a small program. */
  effort = 0;
  /** A second load of the source alone fails, as when it registers itself with another module. */
  #needsCompleteLoads = false;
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
  async open(entries: string[]): Promise<ModuleSet> {
    const helpers = this.#helpers;
    this.#helpers = [];
    let moduleSet = await this.#loadWithPlausibleVariables(entries);
    if (moduleSet.failure) return moduleSet;
    if (!probes.has(this.#source)) return { ...moduleSet, failure: { kind: 'error', message: MOCKED_BY_SET_UP } };
    for (const helper of helpers) {
      this.#helpers.push(helper);
      if (await this.#guarded(-1, () => this.#driver.importModule(helper))) this.#helpers.pop();
    }
    this.probe.isTracing = true;
    moduleSet = await this.load();
    if (moduleSet.failure) {
      this.#needsCompleteLoads = true;
      moduleSet = await this.load();
    }
    this.#loadFuel = LOAD_FUEL - runtime.fuel;
    this.staticMutants = new Set(this.probe.infected());
    this.probe.isTracing = false;
    this.probe.clear();
    this.#ambient.surroundings.isSettled = true;
    this.neighbours = loadedSources().flatMap(({ file }) => (file === this.#source ? [] : probes.get(file)!));
    return moduleSet;
  }

  /** A module may check its variables while it loads, and throw or exit. What it says then guides the next attempt. */
  async #loadWithPlausibleVariables(entries: string[]): Promise<ModuleSet> {
    let last = await this.#loadByAnyEntry(entries);
    const { surroundings } = this.#ambient;
    let cause: { moduleSet: ModuleSet; undo: () => void; isAboutVariable: boolean; repeats: number } | undefined;
    for (let attempt = 0; last.failure && attempt < MAX_LOAD_ATTEMPTS; attempt++) {
      const { kind, message } = last.failure;
      if (kind !== 'error' && !message.includes('process.exit')) return last;
      const logged = this.#ambient.logs.flat().map((args) => formatWithOptions({ depth: 5 }, ...args));
      const complaint = stripVTControlCharacters([message, ...logged].join('\n'));
      // Once a failure has another cause, what our guesses break on top of it must not hide that.
      if (!cause || cause.isAboutVariable)
        cause = {
          moduleSet: last,
          undo: surroundings.save(),
          isAboutVariable: surroundings.isNamedIn(complaint),
          repeats: 0,
        };
      else if (message === cause.moduleSet.failure!.message && ++cause.repeats >= MAX_BLIND_ATTEMPTS) break;
      if (!surroundings.revise(complaint)) break;
      dropRequired();
      // A plugin's virtual module cannot be fetched a second time.
      const own = loadedModules().filter(
        ({ file, isMock, externalUrl }) => !isMock && !externalUrl && isAbsolute(file),
      );
      unload(own.map(({ file }) => file));
      last = await this.#loadByAnyEntry(entries);
    }
    if (!last.failure || !cause) return last;
    cause.undo();
    return cause.moduleSet;
  }

  /** Gives the failure of the plain load if no entry helps. */
  async #loadByAnyEntry(entries: string[]): Promise<ModuleSet> {
    const plain = await this.load();
    for (const entry of plain.failure?.kind === 'error' ? entries : []) {
      this.entry = entry;
      const moduleSet = await this.load(-1, 0, 'all');
      if (!moduleSet.failure) return moduleSet;
    }
    this.entry = undefined;
    return plain;
  }

  noteDirty(moduleSet: ModuleSet): boolean {
    if (runtime.dirty.size === 0) return false;
    for (const path of runtime.dirty) {
      moduleSet.dirty.add(path);
      this.#everDirty.add(path);
    }
    runtime.dirty.clear();
    return true;
  }

  /** Sets of different `variant` get different random numbers and times while they load. */
  async load(mutant = -1, variant = 0, scope: ReloadScope = 'changed'): Promise<ModuleSet> {
    // A module that the source imports may vary by load too, so such a set gets its own copy of every module.
    const isApart = variant !== 0 && this.#ambient.variesByLoad;
    const saved = isApart ? saveModules() : undefined;
    const changed = scope === 'source' ? [] : [...this.#everDirty];
    const isComplete = scope === 'all' || isApart || this.#needsCompleteLoads || changed.includes('*');
    for (const file of unload(isComplete ? 'all' : [this.#source, ...changed]))
      this.effort += EFFORT.perModuleLoad + (probes.get(file)?.levels.length ?? 0) / EFFORT.mutantsPerUnit;
    this.#ambient.beginLoad(variant);
    const modules: ModuleSet['modules'] = new Map();
    const failure = await this.#guarded(mutant, async () => {
      for (const path of [...(this.entry ? [this.entry] : []), this.#source, ...this.#helpers])
        modules.set(path, await this.#driver.importModule(path));
    });
    saved?.restore();
    return { modules, dirty: new Set(), mockCalls: this.#ambient.callsAtLoad, reload: () => this.#reload(), failure };
  }

  #reload(): Promise<Record<string, unknown>> {
    unload([this.#source]);
    runtime.fuel -= EFFORT.perModuleLoad * EFFORT.fuelPerUnit;
    return this.#driver.importModule(this.#source);
  }

  async #guarded(mutant: number, load: () => Promise<unknown>): Promise<Failure | undefined> {
    heartbeat(mutant < 0 ? 'load' : 'mutant', Math.max(mutant, 0), LOAD_LIMIT_MS);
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
}
