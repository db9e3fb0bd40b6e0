import type { Subject } from '../../../shared/facts.ts';
import { withoutItem, type Program } from '../../../shared/program.ts';
import type { Parent } from '../inputs/vary.ts';
import type { SearchSession } from '../session.ts';
import { SEQUENCES } from '../tuning.ts';

/**
 * A parent with many more calls on its object, as it takes to fill a cache or reorder a list. The calls are of a few
 * methods only, since with all of them at once most undo or hide what the others did (swarm testing). `aimedAt` is a function of
 * the plan.
 */
export function withSequence(session: SearchSession, parent: Parent, aimedAt: number): Program | undefined {
  const { facts, programs, values, random } = session;
  const { steps } = parent.program;
  const first = steps.findIndex(({ subject }) => facts.subjects[subject ?? -1]?.receiver !== undefined);
  if (first === -1) return undefined;
  const { receiver } = facts.subjects[steps[first]!.subject!]!;
  const members = facts.subjects.flatMap((subject, index) => (subject.receiver === receiver ? [index] : []));
  // What takes more arguments is likelier to put something in.
  const weightOf = (member: number): number => 1 + SEQUENCES.perParameter * arityOf(facts.subjects[member]!) ** 2;
  const called = steps.flatMap(({ subject }) => (subject !== undefined && members.includes(subject) ? [subject] : []));
  const known = [...called, ...members.filter((member) => facts.subjects[member]!.fn === aimedAt)];
  const swarm = Array.from({ length: random.pick(SEQUENCES.methods) }, () =>
    random.weighted(random.chance(SEQUENCES.knownMethod) ? known : members, weightOf),
  );
  const isRestart = random.chance(SEQUENCES.restart);
  let program: Program = { ...parent.program, steps: isRestart ? steps.slice(0, first) : steps };
  // The parent's last call stays last, or the run ends with one that may show what the others did.
  const kept = !isRestart && random.chance(SEQUENCES.keepLastCall) ? 1 : 0;
  const length = Math.min(SEQUENCES.steps, program.steps.length + random.pick(SEQUENCES.calls)) - kept;
  for (let end = program.steps.length - kept; end < length; end++) {
    const isLast = end === length - 1 && kept === 0;
    const waits = (parent.usage.timers || parent.usage.clock) && !isLast && random.chance(SEQUENCES.wait);
    const member = isLast
      ? random.pick(random.chance(SEQUENCES.knownMethod) ? known : members)
      : random.weighted(swarm, weightOf);
    const longer = values.attempt(() =>
      waits ? programs.withWait(program, end) : programs.withCall(program, member, end),
    );
    if (!longer) return undefined;
    const step = longer.steps[end]!;
    let { expr } = step;
    if (random.chance(SEQUENCES.requiredOnly))
      while (expr.kind === 'call' && expr.items.at(-1)!.slot?.isOptional && !expr.items.at(-1)!.slot!.isRest)
        expr = withoutItem(expr, expr.items.length - 1);
    program = { ...longer, steps: longer.steps.with(end, { ...step, expr }) };
  }
  return program;
}

export function arityOf({ signatures: [signature] }: Subject): number {
  return signature?.parameters.filter(({ isOptional }) => !isOptional).length ?? 0;
}
