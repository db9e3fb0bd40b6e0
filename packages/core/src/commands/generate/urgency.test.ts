import { expect, test } from 'vitest';
import { urgencyOf, type SourceTraits } from './urgency.ts';

const RULES =
  'export function fee(total) {\n  if (total < 0) throw new RangeError();\n  return total > 50 ? 0 : 5;\n}\n';

test('puts shared, untested logic first, and both plain data and huge files last', () => {
  const files: Record<string, Partial<SourceTraits>> = {
    data: { text: "// Used if all else fails.\nexport const NAMES = ['a'];" },
    huge: { text: RULES.repeat(6000) },
    tested: { hasOwnTests: true },
    plain: {},
    shared: { importers: 6 },
  };
  const urgency = (name: string): number =>
    urgencyOf({ text: RULES, importers: 0, hasOwnTests: false, ...files[name] });

  const order = Object.keys(files).sort((a, b) => urgency(b) - urgency(a));

  expect(order).toEqual(['shared', 'plain', 'tested', 'huge', 'data']);
});
