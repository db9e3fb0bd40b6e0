import { randomUUID } from 'node:crypto';
import { posix } from 'node:path';
import type { EngineEvent, FileReport } from '@testwright/core';
import { CODE_FILE, CONFIG_FILE, Engine, OUTPUT_FOLDERS, relativePath, slash } from '@testwright/core/client';
import type { FSWatcher } from 'vite';
import { Agenda } from './agenda.ts';
import type { Assignment } from './assignment.ts';

/** Drafts belong to this process, through any restart of Vite or Vitest within it. */
const WATCH_ID = randomUUID();
const TEST_FILE = /[._-](test|spec)\.\w+$|\/__tests__\//;

/** Keeps one project's tests in step with its sources for as long as a host watches them. */
export class Watcher {
  readonly #assignment: Assignment;
  readonly #isAlone: boolean;
  readonly #agenda = new Agenda((saved, signal) => this.#pass(saved, signal));
  readonly #written = new Set<string>();
  /** Saved files that do not parse. */
  readonly #halfTyped = new Set<string>();
  #engine: Engine | undefined;
  #hasSeenSave = false;

  /** One of many in a host keeps no engine until a file of its own is saved. */
  constructor(assignment: Assignment, isAlone = true) {
    this.#assignment = assignment;
    this.#isAlone = isAlone;
  }

  /** Lets work on the backlog begin. Resolves when there is none left. */
  start(): Promise<void> {
    return this.#agenda.open();
  }

  follow(files: FSWatcher): void {
    for (const event of ['add', 'change', 'unlink']) files.on(event, (path: string) => this.notice(path));
  }

  /** Call when a file is added, changed or deleted. */
  notice(file: string): void {
    const path = slash(file);
    const name = relativePath(this.#assignment.root, path);
    const folders = name.split('/').slice(0, -1);
    const isHidden = folders.some((folder) => folder === 'node_modules' || /^\.[^.]/.test(folder));
    const isOutside = folders[0] === '..';
    if (isHidden || OUTPUT_FOLDERS.includes(folders[0]!) || (isOutside && !this.#isAlone)) return;
    // Neither our own writes nor a user's edits to tests start anything: a test just deleted would come straight back.
    if (this.#written.has(name) || TEST_FILE.test(`/${name}`)) return;
    if (CONFIG_FILE.test(posix.basename(name)) || (isOutside && CODE_FILE.test(name))) this.#agenda.review();
    else if (CODE_FILE.test(name)) this.#agenda.save(path);
  }

  close(): void {
    this.#agenda.close();
    this.#engine?.release();
  }

  /** Says whether a look at the whole project may follow. */
  async #pass(saved: string[] | undefined, signal: AbortSignal): Promise<boolean> {
    const { root, request, log } = this.#assignment;
    const names = saved?.map((path) => relativePath(root, path)) ?? [];
    const worked = new Set<string>();
    const onEvent = (event: EngineEvent): void => {
      if (event.type === 'warning') log.warn(event.message, [event.message]);
      if (event.type === 'file-started') worked.add(event.source);
      if (event.type !== 'file-finished' || !event.report) return;
      if (saved && event.report.problem?.code === 'SYNTAX_ERROR') this.#halfTyped.add(event.source);
      if (worked.has(event.source) && !this.#isFleeting(event.report)) log.findings(event.report);
    };
    for (const name of names) this.#halfTyped.delete(name);
    this.#hasSeenSave ||= saved !== undefined;
    const staysWarm = this.#isAlone || this.#hasSeenSave;
    try {
      const engine = this.#liveEngine();
      if (!staysWarm && (await engine.isUpToDate(request))) return true;
      const watch = { id: WATCH_ID, saved };
      await engine.run('generate', { ...request, watch }, { onEvent, signal });
      log.warn('failure', []);
      if (!staysWarm) engine.release();
      const waitsFor = names.filter((name) => this.#halfTyped.has(name));
      if (waitsFor.length > 0) log.debug(`Waiting for ${waitsFor.join(', ')} to parse.`);
      else log.debug(saved ? `Answered the save of ${names.join(', ')}.` : 'Up to date.');
      return waitsFor.length === 0;
    } catch (error) {
      if (!signal.aborted) log.fail(error);
      return false;
    }
  }

  /** The next keystrokes will mend it. */
  #isFleeting({ problem }: FileReport): boolean {
    if (problem?.code === 'SYNTAX_ERROR' || problem?.code === 'CONCURRENT_EDIT') return true;
    return problem !== undefined && this.#halfTyped.size > 0;
  }

  #liveEngine(): Engine {
    if (this.#engine?.isAlive) return this.#engine;
    return (this.#engine = new Engine(this.#assignment.root, {
      isBackground: true,
      onDrafts: (changes) => {
        for (const { testFile } of changes) this.#written.add(testFile);
        this.#assignment.log.drafts(changes);
      },
    }));
  }
}
