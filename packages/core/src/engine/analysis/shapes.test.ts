import { expect, test } from 'vitest';
import { analyseFiles, contentsAt, shapesAt } from './test-support.ts';

test('a function that has its type from a package gets a stand-in with the members that it uses', () => {
  const { facts } = analyseFiles({
    'page.ts': `import type { Load } from 'kit';
      export const load: Load = ({ route }) => route.length;`,
    'node_modules/kit/index.d.ts': `interface Event { route: string; a: 1; b: 2; c: 3; d: 4; e: 5; f: 6 }
      export type Load = (event: Event) => number;`,
  });
  expect(contentsAt(facts, facts.subjects[0]!.signatures[0]!.parameters[0]!.shape)).toEqual(['route']);
});

const DRIVER = {
  'node_modules/driver/index.d.ts': `export namespace Types { class ObjectId { private bytes; constructor(id?: string | number); equals(other: ObjectId): boolean } }
    export class Handle { private fd; private constructor(); size(): number }`,
};

test("a class in a package's namespace is constructed through it", () => {
  const { facts } = analyseFiles({
    'note.ts': `import { Types } from 'driver';
      export const isBy = (note: { author: Types.ObjectId }) => note.author.equals(note.author);`,
    ...DRIVER,
  });
  expect(shapesAt(facts, facts.subjects[0]!.signatures[0]!.parameters[0]!.shape, 'author')).toMatchObject([
    {
      producers: [
        {
          callee: { kind: 'get', key: 'ObjectId', items: [{ of: { from: 'driver', name: 'Types' } }] },
          signature: { parameters: [{ constraints: { format: 'objectId' } }] },
        },
      ],
    },
  ]);
});

test('a field that nothing can make gets an empty stub, so that its record can be built', () => {
  const { facts } = analyseFiles({
    'upload.ts': `import type { Handle } from 'driver';
      export const nameOf = (upload: { name: string; handle: Handle }) => upload.name;`,
    ...DRIVER,
  });
  const [upload] = shapesAt(facts, facts.subjects[0]!.signatures[0]!.parameters[0]!.shape);
  const kinds = upload?.kind === 'object' && upload.fields.map(({ shape }) => facts.shapes[shape]!.kind);
  expect(kinds).toEqual(['string', 'partial']);
});

test('a reply whose type holds lists of itself is analysed', () => {
  const { facts } = analyseFiles({
    'cache.ts': `import { createClient } from 'redis';
      const client = createClient();
      export const read = async (key: string) => client.get(key);`,
    'node_modules/redis/package.json': '{ "name": "redis" }',
    'node_modules/redis/index.d.ts': `type Reply = string | null | Reply[];
      export function createClient(): { get(key: string): Promise<Reply> };`,
  });
  expect(facts.mockTargets.map(({ path }) => path.at(-1))).toEqual(['get']);
});
