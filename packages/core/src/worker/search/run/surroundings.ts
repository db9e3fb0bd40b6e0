import { setup } from '../../../host/worker/setup.ts';
import type { Vocabulary } from '../../../shared/facts.ts';
import { ALL_VARIABLES, MACHINE, variableInput, variableOf, type Stubs } from '../../../shared/outside-inputs.ts';
import type { Program } from '../../../shared/program.ts';
import type { AmbientUsage } from '../../../shared/recording.ts';
import { completed } from '../../runtime/outside/machine.ts';
import { projectFilesOnStack, type Origin } from '../../runtime/outside/reader.ts';
import { isDefaulted, isFixed, isJustWritten, isListed, isSet, namesIn } from '../../runtime/outside/variables.ts';
import { valuesFor, VariableGuesses } from './plausible.ts';

const VARIABLE_NAME = /\b[A-Z][A-Z\d]*(_[A-Z\d]+)+\b|\b(PORT|HOST)\b/g;

/** The variables and the machine as a search shows them to the code, and what its tests must stub in consequence. */
export class Surroundings {
  /** What the test file sets before its imports. */
  readonly atImport: Stubs = new Map();
  /** The file has loaded, so further loads, with mutants, add nothing to `atImport`. */
  isSettled = false;
  #hasListed = false;
  readonly #known: Set<string>;
  readonly #expected: Set<string>;
  readonly #guesses = new VariableGuesses(setup.exampleVariables);
  /** Whether the project's code reads a variable that it does not name outright. */
  readonly #isOwn = new Map<string, boolean>();

  constructor({ env, expectedEnv }: Vocabulary) {
    this.#known = new Set(env);
    this.#expected = new Set(expectedEnv);
  }

  /** Tries other values for the variables that a failed load read. Says whether there were any. */
  revise(complaint: string): boolean {
    const read = [...this.atImport.keys()].flatMap((input) => variableOf(input) ?? []);
    if (read.length === 0 && !this.#hasListed) return false;
    // A schema from another file may ask a list of the variables for any name.
    const named = this.#hasListed ? (complaint.match(VARIABLE_NAME) ?? []).filter((name) => !isFixed(name)) : [];
    return this.#guesses.revise([...new Set([...read, ...named])], ['NODE_ENV'], complaint);
  }

  isNamedIn(complaint: string): boolean {
    const words = new Set(complaint.match(/\w+/g));
    const read = [...this.atImport.keys()].flatMap((input) => variableOf(input) ?? []);
    return [...read, ...this.#known].some((name) => words.has(name));
  }

  /** Gives a function that brings back the present guesses. */
  save(): () => void {
    const { values } = this.#guesses;
    const saved = [...values];
    return () => {
      values.clear();
      for (const [name, value] of saved) values.set(name, value);
    };
  }

  noteAtImport(input: string, value: unknown): void {
    if (!this.isSettled) this.atImport.set(input, value);
  }

  /** With no `program`, a module is loading. */
  read(input: string, usual: unknown, origin: () => Origin, usage: AmbientUsage, program?: Program): unknown {
    if (input === ALL_VARIABLES) return this.#list(usual as string[], origin(), usage, program);
    const name = variableOf(input);
    if (name !== undefined) return this.#variable(name, usual, origin, usage, program);
    const fact = MACHINE[input];
    if (!fact || fact.hasNoStub || (!program && (fact.staysReal || fact.isProperty))) return usual;
    // A few other values cannot show that an open-ended fact does not matter, so a package's read is set too.
    if (origin().by !== 'project' && (fact.isVaried || origin().file === undefined)) return usual;
    const value = fact.values.find((each) => fact.isVaried && String(each) === program?.env?.[input]) ?? fact.values[0];
    if (program) usage.stubs.set(input, value);
    else this.noteAtImport(input, value);
    if (program && fact.isVaried) usage.env.add(input);
    return completed(input, value);
  }

  #variable(name: string, usual: unknown, origin: () => Origin, usage: AmbientUsage, program?: Program): unknown {
    if (isJustWritten(name) || !this.#isOfProject(name, origin, program === undefined)) return usual;
    if (program) usage.env.add(name);
    const isChosen = program?.env !== undefined && name in program.env;
    // What a set-up file only falls back on is for the test file to set.
    const isGiven = isSet(name) && (program !== undefined || isFixed(name) || !isDefaulted(name));
    if (!isChosen && isGiven && !this.#guesses.values.has(name)) return usual;
    const value = isChosen ? program.env![name] : this.#defaultOf(name, program === undefined);
    if (program) usage.stubs.set(variableInput(name), value);
    else this.noteAtImport(variableInput(name), value);
    return value;
  }

  /** What packages read for themselves is left to the gate, which stubs it only if it matters. */
  #isOfProject(name: string, origin: () => Origin, isLoading: boolean): boolean {
    if (this.#known.has(name) || this.#guesses.values.has(name))
      return !isLoading || (isFixed(name) && !this.#guesses.values.has(name)) || this.#isCalledFor(origin());
    if (isListed(name)) return false;
    if (!isLoading && this.#isOwn.has(name)) return this.#isOwn.get(name)!;
    const { by, file } = origin();
    const isOwn = by === 'project' || (by === 'package' && namesIn(file).includes(name));
    if (!isLoading && by !== 'runner') this.#isOwn.set(name, isOwn);
    return isOwn;
  }

  #isCalledFor({ by }: Origin): boolean {
    return by === 'project' || by === 'package';
  }

  /** Unset, unless the code takes it for granted. A function that lists the variables may be checking them. */
  #defaultOf(name: string, isLoading: boolean, isChecked = isListed(name)): string | undefined {
    const example = setup.exampleVariables[name];
    // No test may hold the secret that the code falls back on.
    const isExpected = this.#expected.has(name) || (!isLoading && /SECRET(_KEY)?$/.test(name));
    const unguessed = isExpected ? valuesFor(name, example)[0] : undefined;
    return this.#guesses.values.get(name) ?? unguessed ?? (isChecked && !isLoading ? example : undefined);
  }

  #list(names: string[], origin: Origin, usage: AmbientUsage, program?: Program): string[] {
    if (!this.#isCalledFor(origin)) return names;
    this.#hasListed = true;
    const wanted = projectFilesOnStack()
      .flatMap(namesIn)
      .filter((name) => this.#known.has(name) || name in setup.exampleVariables);
    for (const name of wanted) {
      this.#known.add(name);
      if (program) usage.env.add(name);
    }
    // Each is read when it is listed, and then hidden if it is unset.
    return [...new Set([...names, ...wanted, ...this.#guesses.values.keys()])];
  }
}
