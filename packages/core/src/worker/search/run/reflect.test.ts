import { expect, test } from 'vitest';
import { FACTS } from '../test-support.ts';
import { withLoadedValues } from './reflect.ts';

const producersWith = (...loaded: string[]) =>
  withLoadedValues(FACTS, { modules: new Map(loaded.map((path) => [path, {}])), dirty: new Set() }).shapes.flatMap(
    (shape) => (shape.kind === 'object' ? shape.producers : []),
  );

test('a class is constructed only if its module loaded', () => {
  expect(producersWith('/shop.ts')).toHaveLength(1);
  expect(producersWith()).toEqual([]);
});
