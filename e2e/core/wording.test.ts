import { expect, test } from 'vitest';
import { inlineProject } from '../support/project.ts';

const MEMBERS = Array.from({ length: 30 }, (_, at) => `  op${at}(): Promise<boolean>;`).join('\n');
const SHOP = `export class ApiError extends Error {
  constructor(readonly status: number, body: object) {
    super();
    Object.assign(this, { message: body });
  }
}
export async function checkName(name: string): Promise<string> {
  if (name === '') throw new ApiError(422, { errors: { name: ['blank'] } });
  return name.trim();
}
export interface Store {
${MEMBERS}
}
export async function label(store: Store): Promise<string> {
  return (await store.op1()) ? 'on' : 'off';
}
export interface Customer { id: number; name: string; email: string; country: string; tier: 'basic' | 'gold'; active: boolean }
export function discountFor(customer: Customer): number {
  if (!customer.active) return 0;
  if (customer.country === 'NZ') return 3;
  return customer.tier === 'gold' ? 10 : 5;
}
`;
const TESTS = 'src/shop.gen.test.ts';

test('tests share their set-up and pin whole errors, and both outlast an update and a pruning', async () => {
  const project = inlineProject({ 'src/shop.ts': SHOP, 'testwright.config.json': '{ "effort": 0.2 }' });
  await project.generate();
  const text = project.read(TESTS);
  const titles = [...text.matchAll(/\bit\((['"])(.*)\1,/g)].map((match) => match[2]);
  expect(titles).toContain('rejects with a 422 ApiError when name is empty');
  expect(new Set(titles).size).toBe(titles.length);
  expect(text).toContain('rejects.toBeInstanceOf(ApiError)');
  expect(text).toMatch(/rejects\.toMatchObject\(\{\s*message: \{ errors: \{ name: \['blank'\] \} \},\s*status: 422/);
  expect(text).toContain('function createCustomer(overrides: Partial<Customer> = {}): Customer');
  expect(text).not.toMatch(/op2|as never/);

  project.edit('src/shop.ts', (source) => source.replace('422', '400').replace(/export function discountFor[^]*/, ''));
  expect(await project.report(['update', '--prune'])).toMatchObject({ code: 0 });
  expect(project.read(TESTS)).toContain('status: 400');
  expect(project.read(TESTS)).toContain('rejects with a 400 ApiError');
  expect(project.read(TESTS)).not.toContain('Customer');
  expect(await project.vitest()).toMatchObject({ code: 0, failed: 0 });
});
