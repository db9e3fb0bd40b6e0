import { mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { inject, test } from 'vitest';
import { expectGolden } from '../support/golden.ts';
import { npmInstall, VITEST_VERSION } from '../support/install.ts';
import { inlineProject } from '../support/project.ts';
import { SOURCES } from './back-end-sources.ts';

const PACKAGES = [
  `vitest@${VITEST_VERSION}`,
  'express@5',
  '@types/express@5',
  'supertest@7',
  '@types/supertest@7',
  'fastify@5',
  'hono@4',
  '@hono/zod-validator@0.7',
  'zod@4',
  'drizzle-orm@0.44',
  'pg@8',
  'mongoose@8',
  'bcryptjs@3',
];
const compilerOptions = {
  strict: true,
  target: 'es2022',
  module: 'preserve',
  experimentalDecorators: true,
  noEmit: true,
  skipLibCheck: true,
};

/** For each `describe`, a bug that one of its tests must catch. */
const BUGS: [titles: string, file: string, right: string, wrong: string][] = [
  ['signedIn', 'express-notes.ts', "get('authorization')", "get('')"],
  ['notesRouter POST /notes', 'express-notes.ts', 'title is required', 'no title'],
  ['routes GET /items/:id', 'fastify-items.ts', 'code(400)', 'code(404)'],
  ['routes POST /items', 'fastify-items.ts', 'request.user.id', '0'],
  ['app GET /hello', 'hono-notes.ts', 'c.env.GREETING', "'Hi'"],
  ['app GET /notes/:id', 'hono-notes.ts', '404', '410'],
  ['app POST /notes', 'hono-notes.ts', 'isDone: false', 'isDone: true'],
  ['NewNote', 'note-schema.ts', 'n > 0', 'n >= 0'],
  ['Accounts register', 'accounts.ts', 'if (await this.model', 'if (!await this.model'],
  ['Accounts logIn', 'accounts.ts', 'if (!(await bcrypt', 'if (false && !(await bcrypt'],
  ['settings', 'settings.ts', "=== 'production'", "!== 'production'"],
  ['strategy', 'passwords.js', "=== 'ada'", "!== 'ada'"],
  ['hideDrafts methods.isShown', 'passwords.js', "!== 'draft'", "=== 'draft'"],
  ['app GET /health', 'server.js', 'isUp: true', 'isUp: false'],
  ['rename', 'products.js', "'renamed'", "''"],
  ['list', 'products.js', 'isListed: true', 'isListed: false'],
];

test('routes, schemas and services behind a database get tests that catch a bug in each', async ({ expect }) => {
  const folder = mkdtempSync(join(inject('installation'), 'back-ends-'));
  writeFileSync(join(folder, 'package.json'), '{ "private": true }');
  npmInstall(folder, PACKAGES);
  const project = inlineProject(
    {
      ...SOURCES,
      'tsconfig.json': JSON.stringify({ compilerOptions, include: ['src'] }),
      'testwright.config.json': '{ "effort": 0.3 }',
    },
    folder,
  );
  const bins = [folder, inject('installation')].map((each) => join(each, 'node_modules/.bin'));
  const env = { PATH: [...bins, process.env.PATH].join(':') };

  const report = await project.generate([], { env });
  const names = ['express-notes', 'fastify-items', 'hono-notes', 'note-schema', 'accounts'].map(
    (name) => `${name}.gen.test.ts`,
  );
  await expectGolden(expect, 'back-ends', project, names);
  expect(report.files.flatMap(({ suspectedBugs }) => suspectedBugs)).toEqual([]);
  // The application's error handler, which the router does not include, decides the status.
  expect(project.read('src/express-notes.gen.test.ts')).not.toContain('500');
  expect(await project.vitest([], { env })).toMatchObject({ code: 0, passed: report.testsWritten });

  for (const [, file, right, wrong] of BUGS) project.edit(`src/${file}`, (text) => text.replace(right, wrong));
  const { testResults } = await project.vitest([], { env });
  const failing = testResults.flatMap(({ assertionResults }) =>
    assertionResults.filter(({ status }) => status === 'failed').map(({ ancestorTitles }) => ancestorTitles.join(' ')),
  );
  expect(new Set(failing)).toEqual(new Set(BUGS.map(([titles]) => titles)));
});
