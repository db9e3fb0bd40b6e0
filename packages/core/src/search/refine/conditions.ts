import type { ModulePlan } from '../../mutate/plan.ts';
import { EQUAL, FALSE, TRUE } from '../../sandbox/worker/probe.ts';

const MAX_PHRASE_LENGTH = 60;

export interface Traced {
  /** The function of the test's subject. */
  fn: number;
  subject: number;
  /** How each branch went. */
  outcomes: Map<number, number>;
  /** The mutants that the test is there for. */
  kills: number[];
  throws: boolean;
}

/** For each test, the branch that sets it apart from its subject's other tests, in words. */
export function conditionsOf(tests: Traced[], { branches, mutants }: ModulePlan): (string | undefined)[] {
  return tests.map((test) => {
    const siblings = tests.filter((other) => other.subject === test.subject && other !== test);
    const decided = new Set(test.kills.map((mutant) => mutants[mutant]!.branch));
    const lastBranch = [...test.outcomes.keys()].at(-1);
    let best: { phrase: string; score: number } | undefined;
    for (const [id, outcome] of test.outcomes) {
      const branch = branches[id]!;
      const phrase = { [TRUE]: branch.whenTrue, [FALSE]: branch.whenFalse, [EQUAL]: branch.whenEqual }[outcome];
      const isCause = test.throws && id === lastBranch;
      const isOwn = branch.fn === test.fn;
      if (
        !phrase ||
        phrase.length > MAX_PHRASE_LENGTH ||
        !branch.isAboutInput ||
        !(isOwn || isCause || decided.has(id))
      )
        continue;
      const shared =
        siblings.filter((other) => other.outcomes.get(id) === outcome).length / Math.max(1, siblings.length);
      // What most tests have in common, or a guard that was merely passed, explains nothing.
      if (!isCause && (shared > 0.5 || (siblings.length === 0 && outcome === FALSE))) continue;
      const score =
        (isCause ? 6 : 0) +
        (decided.has(id) ? 2 : 0) +
        (isOwn ? 1.5 : 0) +
        (outcome === EQUAL && decided.has(id) ? 2 : outcome === TRUE ? 1 : 0) -
        shared * 6;
      if (!best || score > best.score) best = { phrase, score };
    }
    return best?.phrase;
  });
}
