import { expect, test } from 'vitest';
import { parse } from '../../shared/syntax/nodes.ts';
import { vocabularyOf } from './vocabulary.ts';

test("a form's fields are those that the code gets, and those of its schemas", () => {
  const code = "const Login = z.object({ email: z.string(), password }); formData.get('next');";
  expect(vocabularyOf(parse('/app/a.ts', code), [], []).lookups).toMatchObject({
    form: ['next'],
    schemaFields: ['email', 'password'],
  });
});
