import type { Field } from '../../shared/field.ts';

export const SCHEMAS = 'schemas';

/** A driven schema's kind. */
export type Library = 'zod' | 'joi' | 'yup' | 'valibot' | 'typebox';

/** How many ways there are to change one field. */
export const CHANGES_PER_FIELD = 6;

export interface SchemaDetails {
  /** The package that judges a value, where the schema does not do so itself. */
  checker?: string;
  /** The places in the input that a scenario may change. */
  places: { path: string[]; field: Field }[];
}

export interface SchemaScenario {
  /** Meant to be valid. */
  input: unknown;
  /** Which place to change and how: `place * CHANGES_PER_FIELD + way`. */
  change?: number;
}

export interface SchemaTrace {
  input: unknown;
  /** Such as `email is missing`. */
  change?: string;
}

/** What a test could assert about one value. */
export type Verdict = { value: unknown } | { issues: { path?: unknown; message: string }[] };
