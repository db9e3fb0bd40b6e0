import { expect, test } from 'vitest';
import { analyseFiles, contentsAt } from '../../../engine/analysis/test-support.ts';
import { adapter } from './adapter.ts';

test('routes are read through a factory, a base path and OpenAPI definitions, with their schemas and variables', () => {
  const { facts } = analyseFiles(
    {
      'tasks.ts': `
        import { createRoute, z } from '@hono/zod-openapi';
        import { createRouter } from './router';
        const schema = z.object({ done: z.boolean() });
        const patch = createRoute({ method: 'patch', path: '/{id}', request: { body: { content: { json: { schema } } } } });
        export default createRouter()
          .basePath('/tasks')
          .openapi(patch, (c) => c.json([c.get('user').id, c.env.REGION]))
          .get('/search', (c) => c.text(c.req.query('q')))
          .delete((c) => c.body(null));`,
      'router.ts':
        "import { OpenAPIHono } from '@hono/zod-openapi';\nexport function createRouter() { return new OpenAPIHono(); }",
    },
    [adapter],
  );
  const offered = (index: number, ...path: string[]): unknown[] =>
    contentsAt(facts, facts.subjects[index]!.drive!.scenario, ...path);

  expect(facts.subjects.map(({ titles }) => titles[1])).toEqual([
    'PATCH /tasks/:id',
    'GET /tasks/search',
    'DELETE /tasks/search',
  ]);
  expect(offered(0, 'request', 'body')).toEqual(['done']);
  expect(offered(0, 'given', 'variables', 'user')).toEqual(['id']);
  expect(offered(0, 'given', 'bindings')).toEqual(['REGION']);
  expect(offered(1, 'request', 'query')).toEqual(['q']);
});
