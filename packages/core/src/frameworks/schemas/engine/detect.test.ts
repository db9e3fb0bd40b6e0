import { expect, test } from 'vitest';
import { analyseFiles, contentsAt } from '../../../engine/analysis/test-support.ts';
import type { SchemaDetails } from '../scenario.ts';
import { adapter } from './adapter.ts';

test.each([
  ['zod', "import { z } from 'zod';", "z.object({ role: z.enum(['user', 'admin']), age: z.number().optional() })"],
  ['joi', "import Joi from 'joi';", "Joi.object({ role: Joi.valid('user', 'admin').required(), age: Joi.number() })"],
  [
    'yup',
    "import * as yup from 'yup';",
    "yup.object({ role: yup.string().oneOf(['user', 'admin']).required(), age: yup.number() })",
  ],
  [
    'valibot',
    "import * as v from 'valibot';",
    "v.object({ role: v.picklist(['user', 'admin']), age: v.optional(v.number()) })",
  ],
  [
    'typebox',
    "import { Type } from 'typebox';",
    "Type.Object({ role: Type.Union([Type.Literal('user'), Type.Literal('admin')]), age: Type.Optional(Type.Number()) })",
  ],
])('the fields of a schema are read from its calls: %s', (kind, head, schema) => {
  const { facts } = analyseFiles({ 'user.ts': `${head}\nexport const rules = { body: ${schema} };` }, [adapter]);
  const [, role, age] = (facts.subjects[0]!.drive!.details as SchemaDetails).places;

  expect(facts.subjects).toMatchObject([{ titles: ['rules', 'body'], drive: { kind } }]);
  expect([role!.field.isOptional, age!.field.isOptional]).toEqual([false, true]);
  expect(contentsAt(facts, role!.field.shape)).toEqual(['user', 'admin']);
  expect(facts.shapes[age!.field.shape]).toEqual({ kind: 'number' });
});

test('what a schema has parsed is no schema', () => {
  const text = "import { z } from 'zod';\nexport const port = z.number().parse(80);";

  expect(analyseFiles({ 'port.ts': text }, [adapter]).facts.subjects.filter(({ drive }) => drive)).toEqual([]);
});
