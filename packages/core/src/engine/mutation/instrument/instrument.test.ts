import fc from 'fast-check';
import { expect, test } from 'vitest';
import { PROBE, type Mutant } from '../../../shared/mutation-plan.ts';
import { parse } from '../../../shared/syntax/nodes.ts';
import { Probe } from '../../../worker/runtime/probe.ts';
import { instrument } from './instrument.ts';

const BINARY = ['+', '-', '*', '%', '<', '>=', '===', '!=', '&&', '||', '??'];

/** Function bodies over `a` and `b`. `log` shows what was evaluated, and in which order. */
const { block } = fc.letrec<{ value: string; statement: string; block: string }>((tie) => {
  const [value, inner] = [tie('value'), tie('block')];
  const shaped = (shape: (...parts: string[]) => string, ...parts: fc.Arbitrary<string>[]) =>
    fc.tuple(...parts).map((texts) => shape(...texts));
  return {
    value: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom('a', 'b', '2', 'true', '"x"', '[a]', '({ a })', 'a++', '(b += 1)', 'a?.length', '/^a+/.test(b)'),
      shaped((left, operator, right) => `(${left} ${operator} ${right})`, value, fc.constantFrom(...BINARY), value),
      shaped((sign, operand) => `(${sign}(${operand}))`, fc.constantFrom('!', '-'), value),
      shaped((asked, yes, no) => `(${asked} ? ${yes} : ${no})`, value, value, value),
      shaped((logged) => `log(${logged})`, value),
      shaped((text) => `String(${text}).trim().toUpperCase()`, value),
      shaped((item) => `[1, 2].some((c) => ${item})`, value),
    ),
    statement: fc.oneof(
      { maxDepth: 2 },
      shaped((logged) => `log(${logged})`, value),
      shaped((result) => `return ${result}`, value),
      shaped((asked, yes, no) => `if (${asked}) { ${yes} } else { ${no} }`, value, inner, inner),
      shaped((body) => `for (const c of [1, 2]) { ${body} }`, inner),
      shaped((on, one, other) => `switch (${on}) { case 2: ${one}\ndefault: ${other} }`, value, inner, inner),
    ),
    block: fc.array(tie('statement'), { minLength: 1, maxLength: 2 }).map((statements) => statements.join('\n')),
  };
});
const input = fc.constantFrom<unknown>(0, 2, -1, '', 'aa', null, undefined, true);

function behaviourOf(code: string, args: unknown[], probe?: Probe): object {
  const logged: unknown[] = [];
  const log = (value: unknown) => (logged.push(value), value);
  const subject = new Function(PROBE, 'log', `${code}\nreturn subject`)(probe, log);
  try {
    return { returned: subject(...args), logged };
  } catch (error) {
    return { thrown: (error as Error).name, logged };
  }
}

function applied(source: string, { start, end, replacement }: Mutant): string {
  return source.slice(0, start) + replacement + source.slice(end);
}

test('instrumented code behaves as the original, and with a mutant on as the mutated source', () => {
  fc.assert(
    fc.property(block, fc.tuple(input, input), fc.boolean(), (body, args, isTracing) => {
      const source = `function subject(a, b) {\n${body}\n}`;
      const { code, plan } = instrument(parse('subject.js', source));
      const probeWith = (active: number) =>
        Object.assign(new Probe('subject.js', plan.mutants.length, plan.branches.length), { active, isTracing });

      expect(behaviourOf(code, args, probeWith(-1))).toEqual(behaviourOf(source, args));
      for (const mutant of plan.mutants) {
        const mutated = applied(source, mutant);
        expect(behaviourOf(code, args, probeWith(mutant.id)), mutated).toEqual(behaviourOf(mutated, args));
      }
    }),
    { seed: 1, numRuns: 60 },
  );
});

test('a mutant that a traced run does not call infected would not have changed that run', () => {
  fc.assert(
    fc.property(block, fc.tuple(input, input), (body, args) => {
      const source = `function subject(a, b) {\n${body}\n}`;
      const { code, plan } = instrument(parse('subject.js', source));
      const probe = Object.assign(new Probe('subject.js', plan.mutants.length, plan.branches.length), {
        isTracing: true,
      });
      const original = behaviourOf(code, args, probe);

      for (const mutant of plan.mutants.filter(({ id }) => !probe.infected().includes(id)))
        expect(behaviourOf(applied(source, mutant), args), applied(source, mutant)).toEqual(original);
    }),
    { seed: 2, numRuns: 60 },
  );
});
