import { ts } from 'ts-morph';
import {
  argumentsOf,
  constant,
  firstOf,
  listOf,
  oneOf,
  optional,
  record,
} from '../../../engine/analysis/scenario-shapes.ts';
import type { ShapeTable } from '../../../engine/analysis/shapes.ts';
import type { FoundSubject } from '../../../engine/analysis/subjects.ts';
import { NUMBER, STRING } from '../../../shared/facts.ts';
import type { Field, ShapeId } from '../../../shared/field.ts';
import { PAGE_EVENTS, PICKS, type DomDetails } from '../scenario.ts';

const PAGE_PICKS = 24;
const PAGE_LISTENER =
  /\b(window|document|body)\.addEventListener\(|\buseEventListener\(|<svelte:(window|document|body)/;

/** What a subject can tell apart. A scenario offers nothing else, since each offer dilutes the search. */
export interface Lifecycle {
  /** A second render with other props may differ from a first. */
  remembers: boolean;
  cleansUp: boolean;
  startsTimers: boolean;
  /** The text of the code that may ask about the browser. */
  source?: string;
}

export function startsTimers(source: string): boolean {
  return /\bset(Timeout|Interval)\b|\buse\w*(Debounce|Throttle|Timer|Timeout|Interval)/.test(source);
}

function timing(table: ShapeTable, { cleansUp, source = '' }: Lifecycle): Field[] {
  const yes = constant(table, true);
  const widths = (): ShapeId =>
    oneOf(
      table,
      [375, 767, 768, 1023, 1024, 1280].map((width) => constant(table, width)),
    );
  return [
    optional('isEarly', yes),
    ...(cleansUp ? [optional('unmounts', yes)] : []),
    ...(/\bmatchMedia\b/.test(source) ? [optional('matchesMedia', yes)] : []),
    ...(/\bconfirm\(/.test(source) ? [optional('declines', yes)] : []),
    ...(/\binnerWidth\b/.test(source) ? [optional('innerWidth', widths())] : []),
    ...(/\bgetItem\(/.test(source) ? [optional('stored', STRING)] : []),
  ];
}

/** `running` is the code that a test can reach. */
export function domDetailsOf(loaded: ts.SourceFile[], running: ts.Node[] = loaded): DomDetails {
  const { text } = loaded[0]!;
  return {
    usesStorage: running.some((code) => /\blocalStorage\b|\bpersist\(/.test(code.getText())),
    leavesPage: /\blocation\.(href\s*=(?!=)|(assign|replace|reload)\()/.test(text),
    listensTo: Object.keys(PAGE_EVENTS).filter((type) => running.some((code) => listens(code.getText(), type))),
    logs: /\bconsole\./.test(text),
  };
}

function listens(code: string, type: string): boolean {
  return PAGE_LISTENER.test(code) && new RegExp(`['"]${type.toLowerCase()}['"]`).test(code);
}

function pickOf(table: ShapeTable, count: number): Field {
  const picks = Array.from({ length: count }, (_, pick) => constant(table, pick));
  return { name: 'pick', shape: firstOf(table, picks) };
}

function waits(table: ShapeTable, lifecycle: Lifecycle): ShapeId[] {
  return lifecycle.startsTimers ? [record(table, [{ name: 'ms', shape: NUMBER }])] : [];
}

/** The fields of a `ComponentScenario`, to which a framework may add its own. */
export function componentFields(table: ShapeTable, props: ShapeId, lifecycle: Lifecycle): Field[] {
  const interaction = record(table, [pickOf(table, PICKS), optional('text', STRING)]);
  return [
    { name: 'props', shape: props },
    optional('interactions', listOf(table, oneOf(table, [interaction, interaction, ...waits(table, lifecycle)]))),
    ...(lifecycle.remembers ? [optional('nextProps', props)] : []),
    ...timing(table, lifecycle),
  ];
}

/** A query's or a mutation's result is a union of its states. */
function isObject(type: ts.Type): boolean {
  return type.isUnionOrIntersection() ? type.types.every(isObject) : Boolean(type.flags & ts.TypeFlags.Object);
}

/** The fields of a `HookScenario`, to which a framework may add its own. */
export function hookFields(table: ShapeTable, { subject, signature }: FoundSubject, lifecycle: Lifecycle): Field[] {
  const { checker } = table;
  const returned = checker.getNonNullableType(signature!.getReturnType());
  const isTuple = checker.isTupleType(returned);
  const members: [string | number | null, ts.Type][] = [
    [null, returned],
    ...(isObject(returned) ? returned.getProperties() : [])
      .filter(({ name }) => (checker.isArrayLikeType(returned) ? /^\d+$/.test(name) : !name.startsWith('_')))
      .map((member): [string | number, ts.Type] => [
        isTuple ? Number(member.name) : member.name,
        checker.getTypeOfSymbol(member),
      ]),
  ];
  const calls = members.flatMap(([member, type]) =>
    table.signatures(type.getCallSignatures().slice(0, 1)).map(({ parameters }) =>
      record(table, [
        { name: 'member', shape: constant(table, member) },
        // With none optional, the arguments stay in their order.
        {
          name: 'args',
          shape: record(
            table,
            parameters
              .filter(({ isOptional, name }) => !isOptional || name !== 'options')
              .map(({ name, shape }) => ({ name, shape })),
          ),
        },
      ]),
    ),
  );
  const own = subject.signatures[0]!;
  const args = argumentsOf(table, own);
  const rerenders = own.parameters.length > 0 ? [record(table, [{ name: 'nextArgs', shape: args }])] : [];
  const events = PAGE_LISTENER.test(lifecycle.source ?? '') ? [record(table, [pickOf(table, PAGE_PICKS)])] : [];
  const updates = [...calls, ...rerenders, ...events, ...waits(table, lifecycle)];
  return [
    { name: 'args', shape: args },
    optional('updates', listOf(table, oneOf(table, updates))),
    ...timing(table, lifecycle),
  ];
}
