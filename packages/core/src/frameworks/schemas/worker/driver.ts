import { createRequire } from 'node:module';
import type { Field } from '../../../shared/field.ts';
import type { Primitive } from '../../../shared/program.ts';
import { boundsOf, violationsOf } from '../../../worker/search/inputs/constrained.ts';
import type { DrivenValue, ScenarioDriver, WorkerFramework } from '../../../worker/seams/framework.ts';
import {
  CHANGES_PER_FIELD,
  SCHEMAS,
  type Library,
  type SchemaDetails,
  type SchemaScenario,
  type SchemaTrace,
  type Verdict,
} from '../scenario.ts';

type Issue = { path?: unknown; message: string };
type Schema = Record<string, (...args: unknown[]) => unknown>;
type Judge = (schema: Schema, input: unknown, checker: Schema) => Verdict | Promise<Verdict>;

const issuesOf = (issues: Issue[]): Verdict => ({ issues: issues.map(({ path, message }) => ({ path, message })) });
const messagesOf = (issues: Issue[]): Verdict => ({ issues: issues.map(({ message }) => ({ message })) });

/** Each does what the printed test does. */
const JUDGES: Record<Library, Judge> = {
  zod(schema, input) {
    const { data, error } = schema.safeParse!(input) as { data: unknown; error?: { issues: Issue[] } };
    return error ? issuesOf(error.issues) : { value: data };
  },
  joi(schema, input) {
    const { value, error } = schema.validate!(input) as { value: unknown; error?: { details: Issue[] } };
    return error ? issuesOf(error.details) : { value };
  },
  yup: (schema, input) =>
    (schema.validate!(input) as Promise<unknown>).then(
      (value) => ({ value }),
      (error: Error) => (error.name === 'ValidationError' ? messagesOf([error]) : Promise.reject(error)),
    ),
  valibot(schema, input, valibot) {
    const { output, issues } = valibot.safeParse!(schema, input) as { output: unknown; issues?: Issue[] };
    return issues ? messagesOf(issues) : { value: output };
  },
  typebox: (schema, input, { Value }) =>
    (Value as unknown as Schema).Check!(schema, input) ? { value: true } : { issues: [] },
};

export const schemas: WorkerFramework = { name: SCHEMAS, open: ({ path }) => new SchemaDriver(path) };

class SchemaDriver implements ScenarioDriver<SchemaTrace> {
  trace: SchemaTrace = { input: undefined };
  readonly #require: NodeJS.Require;

  constructor(source: string) {
    this.#require = createRequire(source);
  }

  async run({ drive, value }: DrivenValue, { input, change }: SchemaScenario): Promise<Verdict> {
    const { places, checker } = drive.details as SchemaDetails;
    const place = change === undefined ? undefined : places[Math.floor(change / CHANGES_PER_FIELD)]!;
    this.trace = place ? changed(input, place, change! % CHANGES_PER_FIELD) : { input };
    const judge = JUDGES[drive.kind as Library];
    return judge(value as Schema, structuredClone(this.trace.input), checker && this.#require(checker));
  }
}

function changed(valid: unknown, { path, field }: SchemaDetails['places'][number], way: number): SchemaTrace {
  const root: Record<string, unknown> = { value: structuredClone(valid) };
  const keys = ['value', ...path];
  const owner = keys.slice(0, -1).reduce<typeof root | undefined>((each, key) => each?.[key] as typeof root, root);
  const key = keys.at(-1)!;
  if (typeof owner !== 'object' || owner === null || owner[key] === undefined) return { input: valid };
  const changes = changesTo(field, owner[key], path.length === 0);
  const { rule, value } = changes[way % changes.length]!;
  if (value === undefined) delete owner[key];
  else owner[key] = value;
  return { input: root.value, change: `${path.join('.') || 'it'} ${rule}` };
}

function changesTo(field: Field, valid: unknown, isRoot: boolean): { rule: string; value: unknown }[] {
  const isText = typeof valid === 'string';
  return [
    ...violationsOf(field, valid as Primitive),
    ...(isRoot ? [] : [{ rule: 'is missing', value: undefined }]),
    ...boundsOf(field, valid as Primitive),
    ...(isText
      ? [
          { rule: 'is empty', value: '' },
          { rule: 'has spaces around it', value: ` ${valid} ` },
        ]
      : []),
    ...(Array.isArray(valid) ? [{ rule: 'is empty', value: [] }] : []),
    isText ? { rule: 'is a number', value: 42 } : { rule: 'is text', value: 'unknown' },
  ];
}
