import {
  partOf,
  quoted,
  valueOf,
  type ScenarioPrinter,
  type ScenarioTest,
} from '../../../engine/authors/scenarios/printer.ts';
import { matchersFor } from '../../../engine/authors/search/render/matchers.ts';
import { printData } from '../../../shared/print/data.ts';
import { printSnapshot, printString } from '../../../shared/print/literals.ts';
import type { Snapshot } from '../../../shared/snapshot.ts';
import type { Library, SchemaDetails, SchemaTrace } from '../scenario.ts';

/** Such as `when title is too short`. A message that is no predicate of its field is quoted. */
function faultInWords(message: string, path: Snapshot | undefined): string {
  const field = path?.kind === 'array' ? path.items.map(valueOf).findLast((key) => typeof key === 'string') : undefined;
  if (field && /^(is|has) /.test(message)) return `when ${field} ${message}`;
  return `with ${quoted(message)}${field && !message.includes(field) ? ` for ${field}` : ''}`;
}

/** Give the schema one value, and assert what it makes of it or what it finds wrong. */
export function schemaTest(untyped: ScenarioPrinter): ScenarioTest {
  const printer = untyped as ScenarioPrinter<SchemaTrace, SchemaDetails>;
  const { draft, drive, subject } = printer;
  const library = drive.kind as Library;
  const input = printData(draft.trace.input);
  const issues = partOf(printer.result?.snapshot, 'issues');
  const first = issues?.kind === 'array' ? issues.items[0] : undefined;
  const message = valueOf(partOf(first, 'message')) as string | undefined;
  const taken = (name: string): string => printer.nameOf({ from: drive.details!.checker!, name, local: name });
  const valueChecks = (actual: string): string[] =>
    matchersFor(
      partOf(printer.result?.snapshot, 'value') ?? { kind: 'primitive', value: undefined },
      printer.pathsIn('value'),
    ).map((matcher) => `expect(${actual})${matcher};`);
  const issueChecks = (actual: string): string[] => [
    `expect(${actual}).toMatchObject(${printSnapshot(issues!, true)});`,
  ];

  const steps: Record<Library, () => [act: string[], assertions: string[]]> = {
    zod: () =>
      issues
        ? [[`const { error } = ${subject}.safeParse(${input});`], issueChecks('error?.issues')]
        : [[`const result = ${subject}.parse(${input});`], valueChecks('result')],
    joi: () =>
      issues
        ? [
            [`const { error } = ${subject}.validate(${input});`],
            issueChecks(printer.isTyped ? 'error?.details' : 'error.details'),
          ]
        : [
            [`const { error, value } = ${subject}.validate(${input});`],
            ['expect(error).toBeUndefined();', ...valueChecks('value')],
          ],
    yup: () =>
      issues
        ? [[], [`await expect(${subject}.validate(${input})).rejects.toThrow(${printString(message ?? '')});`]]
        : [[`const result = await ${subject}.validate(${input});`], valueChecks('result')],
    valibot: () =>
      issues
        ? [[`const { issues } = ${taken('safeParse')}(${subject}, ${input});`], issueChecks('issues')]
        : [[`const result = ${taken('parse')}(${subject}, ${input});`], valueChecks('result')],
    typebox: () => [[], [`expect(${taken('Value')}.Check(${subject}, ${input})).toBe(${String(!issues)});`]],
  };
  const [act, assertions] = steps[library]();
  const { change } = draft.trace;
  const what = typeof draft.trace.input === 'object' || input.length > 40 ? 'the input' : input;
  const outcome = issues ? `rejects ${what}` : `accepts ${what === 'the input' && !change ? 'valid input' : what}`;
  return {
    act,
    assertions,
    isAsync: library === 'yup',
    outcomes: [outcome, `${outcome} for ${subject.split('.').slice(-2).join(' ')}`],
    circumstances: [
      change
        ? `when ${change}`
        : message
          ? faultInWords(message, partOf(first, 'path'))
          : printer.draft.isMainPath && !issues
            ? ''
            : undefined,
      ...printer.circumstances((field) => field === 'input'),
    ],
  };
}
