import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { inlineProject } from '../support/project.ts';

const FENCE = '```';

test('inputs come from types, packages, tests and docs', async () => {
  const project = inlineProject({
    'testwright.config.json': '{ "effort": 0.3 }',
    'src/signup.ts': `export class SignupDto { email!: string; age?: number }
      export function checkSignup(dto: SignupDto): string {
        if (dto.email === 'root@example.com') return 'reserved';
        return dto.age !== undefined && dto.age < 18 ? 'too young' : 'ok';
      }`,
    'src/web.ts': `export const languageOf = (request: Request) => request.headers.get('x-language')?.toUpperCase() ?? 'none';
      export async function count(stream: ReadableStream<string>): Promise<number> {
        const { value } = await stream.getReader().read();
        return value!.length * 2;
      }`,
    'node_modules/money/package.json': '{ "name": "money", "type": "module", "main": "index.js" }',
    'node_modules/money/index.js':
      'export class Money { #cents; constructor(cents) { this.#cents = cents; } times(factor) { return this.#cents * factor; } }',
    'node_modules/money/index.d.ts':
      'export declare class Money { #private; constructor(cents: number); times(factor: number): number }',
    'src/tax.ts': `import type { Money } from 'money';\nexport const gross = (net: Money) => net.times(2) + 5;`,
    // No search would come upon a text with the right checksum.
    'src/ticket.ts': `import { createHash } from 'node:crypto';
      const isGenuine = (ticket: string, sum: string) => createHash('md5').update(ticket).digest('hex').startsWith(sum);
      export function admit(visit: { ticket: string; password: string }, guests: number): string {
        if (!isGenuine(visit.ticket, '8f7d11')) throw new Error('forged');
        return guests > 4 ? 'group of ' + visit.password.length : 'single';
      }
      export function refund(ticket: string, days: number): number {
        if (!isGenuine(ticket, '5860a2')) throw new Error('forged');
        return days * 3;
      }`,
    'src/ticket.test.ts': `import { expect, it } from 'vitest';
      import { admit } from './ticket.js';
      const visitTo = (place: string) => ({ ticket: ['gate', place].join('/'), password: ['open', 'sesame'].join(' ') });
      it.each(['north'])('admits at %s', (place) => expect(admit(visitTo(place), 1)).toBe('single'));`,
    'README.md': `${FENCE}js\r\nimport { refund } from 'tickets';\r\nrefund('gate/south', 2);\r\n${FENCE}\r\n`,
  });

  await project.generate();

  const testsOf = (name: string): string => project.read(`src/${name}.gen.test.ts`);
  for (const outcome of ['reserved', 'too young', 'ok']) expect(testsOf('signup')).toContain(`toBe('${outcome}')`);
  expect(testsOf('web')).toMatch(/new Request\([^]*'x-language'[^]*new ReadableStream/);
  expect(testsOf('tax')).toContain('new Money(100)');
  expect(testsOf('ticket')).toMatch(/ticket: 'gate\/north'[^]*'group of /);
  expect(testsOf('ticket')).toContain("refund('gate/south'");
  expect(testsOf('ticket')).not.toContain('sesame');
  expect(await project.vitest()).toMatchObject({ code: 0, failed: 0 });

  const first = testsOf('ticket');
  for (const path of ['src/ticket.gen.test.ts', 'node_modules/.cache'])
    rmSync(join(project.root, path), { recursive: true, force: true });
  await project.generate(['src/ticket.ts']);
  expect(testsOf('ticket')).toBe(first);
});
