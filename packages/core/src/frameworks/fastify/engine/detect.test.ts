import { expect, test } from 'vitest';
import { analyseFiles, contentsAt } from '../../../engine/analysis/test-support.ts';
import { adapter } from './adapter.ts';

test('each route gets only the decorators that it uses', () => {
  const text = `
    export default async function routes(fastify) {
      const { users, mail } = fastify;
      fastify.get('/', async (request) => users.list(request.session.team));
      fastify.route({ method: 'POST', url: '/', onRequest: [fastify.authenticate], handler: async () => mail.send() });
    }`;
  const { facts } = analyseFiles({ 'routes.js': text }, [adapter]);
  const given = (index: number, part: string): unknown[] =>
    contentsAt(facts, facts.subjects[index]!.drive!.scenario, 'given', part);

  expect(facts.subjects.map(({ titles }) => titles[1])).toEqual(['GET /', 'POST /']);
  // A hook is looked up as the plugin loads, whichever route is then asked for.
  expect(given(0, 'decorators')).toEqual(['users', 'authenticate']);
  expect(given(0, 'request')).toEqual(['session']);
  expect(given(1, 'decorators')).toEqual(['mail', 'authenticate']);
});

test("a plugin's decorators are subjects, and one that only wires others up is none", () => {
  const text = `
    import fp from 'fastify-plugin';
    export const store = fp((fastify) => { fastify.decorate('users', { count: () => fastify.db.size }); });
    export const wiring = fp((fastify) => { fastify.register(store); });`;

  expect(analyseFiles({ 'plugins.ts': text }, [adapter]).facts.subjects).toMatchObject([
    { titles: ['users', 'count'], drive: { kind: 'decorator' } },
  ]);
});
