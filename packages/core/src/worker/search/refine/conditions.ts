import type { Branch, ModulePlan } from '../../../shared/mutation-plan.ts';
import { splitName } from '../../../shared/verbs.ts';
import { EQUAL, FALSE, TRUE } from '../../runtime/probe.ts';
import { REFINE } from '../tuning.ts';

/** A reader learns nothing from these. */
const VAGUE = / is (not )?set$| is not (null|undefined|nullish|\d+|Number\.\w+)$|^[a-z]\.\w+ is (not )?[a-z]\./;
/** It is code, and not words. A quotation may hold anything. */
const CODE = /^(?:[^"]|"[^"]*")*?([[(?&|=<>`]| [-+*/%] |\b[A-Z_]+_RE\b| \/)/;

export interface Traced {
  subject: number;
  /** The functions whose parameters the test sets. */
  functions: number[];
  /** How each branch went, and which came last. */
  outcomes: Map<number, number>;
  lastBranch: number;
  /** The mutants that the test is there for. */
  kills: number[];
  throws: boolean;
}

/** For each test, the branch that sets it apart from its subject's other tests, in words. */
export function conditionsOf(tests: Traced[], { branches, mutants, functions }: ModulePlan): (string | undefined)[] {
  const phraseOf = ({ whenTrue, whenFalse, whenEqual }: Branch, outcome: number | undefined): string | undefined => {
    const phrase =
      outcome === TRUE ? whenTrue : outcome === FALSE ? whenFalse : outcome === EQUAL ? whenEqual : undefined;
    return phrase && phrase.length <= REFINE.conditionLength && !CODE.test(phrase) ? phrase : undefined;
  };
  const isWithin = (fn: number, outer: number[]): boolean =>
    fn >= 0 && (outer.includes(fn) || (functions[fn]!.name !== undefined && isWithin(functions[fn]!.parent, outer)));

  return tests.map((test) => {
    const last = branches[test.lastBranch];
    if (test.throws) {
      if (!last?.guardsThrow || !isWithin(last.fn, test.functions)) return undefined;
      const phrase = phraseOf(last, test.outcomes.get(last.id));
      if (last.isAboutInput) return phrase;
      // A local variable that is missing or present is what the function looked up.
      const [, name, not] = /^(\w{3,}) is (not )?set$/.exec(phrase ?? '') ?? [];
      if (!name || /err(or)?$/i.test(name)) return undefined;
      const noun = splitName(name)
        .join(' ')
        .replace(/^(existing|found) | object$/, '');
      return not ? `there is no ${noun}` : `the ${noun} already exists`;
    }
    const siblings = tests.filter((other) => other.subject === test.subject && other !== test && !other.throws);
    const decided = new Set(test.kills.map((mutant) => mutants[mutant]!.branch));
    let best: { phrase: string; score: number } | undefined;
    for (const [id, outcome] of test.outcomes) {
      const branch = branches[id]!;
      const phrase = phraseOf(branch, outcome);
      if (
        !phrase ||
        VAGUE.test(phrase) ||
        !decided.has(id) ||
        !branch.isAboutInput ||
        !isWithin(branch.fn, test.functions)
      )
        continue;
      const shared = siblings.filter((other) => other.outcomes.get(id) === outcome).length;
      const isNegative = / (is|does) not /.test(phrase);
      // What other tests have in common with it, or a guard that was merely passed, explains nothing.
      if (
        (branch.guardsThrow && outcome !== EQUAL) ||
        shared > (isNegative ? 0 : siblings.length / 3) ||
        (isNegative && siblings.length === 0)
      )
        continue;
      const score = (outcome === EQUAL ? 3 : 0) + (isNegative ? 0 : 2) + (outcome === TRUE ? 0.5 : 0) - shared;
      if (!best || score >= best.score) best = { phrase, score };
    }
    return best?.phrase;
  });
}
