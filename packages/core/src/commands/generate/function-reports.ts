import type { Authored } from '../../engine/authors/author.ts';
import { suspendedFunctions } from '../../engine/gate/admit.ts';
import type { Candidate } from '../../engine/gate/candidate.ts';
import { mutantsOf, type Assessment } from '../../engine/mutation/assess.ts';
import { gistOf } from '../../shared/errors.ts';
import type { FunctionReport, Rejection } from '../../shared/reports/generate.ts';

const MEND_THE_TEST =
  'Fix the code. If the change is intended, edit that test, or run `testwright update` if it is generated.';

type Explanation = Pick<FunctionReport, 'reason' | 'next'>;

export interface FileOutcome {
  written: Candidate[];
  isCaught(mutant: number): boolean;
  authored: Authored[];
  rejected: Rejection[];
}

/** Says for each function what it got, and for each that got nothing, why and what to do. */
export function functionReports(
  assessment: Assessment,
  { written, isCaught, authored, rejected }: FileOutcome,
): FunctionReport[] {
  const suspended = suspendedFunctions(assessment);
  return assessment.functions.map(({ name, line, fn, strategy, advice }): FunctionReport => {
    const subject = name.replace(/ \(setter\)$/, '');
    // A function found only at run time is known here by its last name.
    const isOwn = (titles: string): boolean =>
      titles === subject || (strategy === 'through callers' && titles.endsWith(`.${subject}`));
    const newTests = written.filter(({ titles }) => isOwn(titles.join('.'))).length;
    // A single-file component or a router is no one function, and its code is the whole file.
    const isWholeFile =
      fn < 0 && assessment.facts.subjects.some(({ titles, drive }) => drive && titles.join('.') === name);
    const mutants = isWholeFile ? assessment.plan.mutants.map(({ id }) => id) : mutantsOf(assessment.plan, fn);
    if (newTests > 0) return { name, line, status: 'tested', newTests };
    if (!suspended.has(fn) && mutants.some(isCaught)) return { name, line, status: 'protected', newTests };

    const explain = (): Explanation | undefined => {
      if (advice)
        return { reason: advice.slice(0, advice.indexOf('. ') + 1), next: advice.slice(advice.indexOf('. ') + 2) };
      if (suspended.has(fn)) return { reason: `It has a failing test: ${suspended.get(fn)}.`, next: MEND_THE_TEST };
      if (assessment.plan.functions[fn]?.isSerialised)
        return {
          reason: 'The program reads its text, so Testwright cannot put mutants in it.',
          next: 'Write this test by hand.',
        };
      const held = rejected.find((each) => isOwn(each.subject) && each.stage === 'failing test');
      if (held) return { reason: `${held.reason.replace(/^it/, 'It')}.`, next: MEND_THE_TEST };
      if (
        authored.some(({ suspectedBugs }) => suspectedBugs.some((bug) => bug.subject === name && bug.kind !== 'crash'))
      ) {
        return { reason: 'Its result contradicts its doc comment.', next: 'Fix the code or the comment.' };
      }
      const obstacle = authored.map(({ obstacles }) => obstacles.get(name)).find(Boolean);
      const rejection = rejected.find((each) => isOwn(each.subject) && each.stage !== 'value');
      if (rejection)
        return {
          reason: `Its tests were rejected (${rejection.stage}): ${gistOf(rejection.reason).replace(/\.?$/, '.')}`,
          next: 'See them with --verbose, or write this test by hand.',
        };
      if (obstacle || mutants.length === 0) return obstacle;
      return authored.some(({ enteredFunctions }) => enteredFunctions.includes(fn))
        ? {
            reason: 'No change to it showed in a result, a throw or a call.',
            next: 'Have it return what it works out, or configure a model.',
          }
        : {
            reason: "No call of the file's exports reached it.",
            next: 'Export it, add an @example that reaches it, or remove it if it is dead.',
          };
    };
    const explanation = explain();
    return explanation
      ? { name, line, status: 'skipped', newTests, ...explanation }
      : { name, line, status: 'protected', newTests };
  });
}
