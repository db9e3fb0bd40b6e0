import { test } from 'vitest';
import { expectGolden } from '../support/golden.ts';
import { inlineProject } from '../support/project.ts';

const SOURCES = {
  function: `
    export interface Parcel { kilograms: number; express?: boolean }

    export function postage({ kilograms, express }: Parcel): number {
      if (kilograms <= 0) throw new RangeError('A parcel must weigh something');
      const base = kilograms > 20 ? 15 : 5;
      return express ? base * 2 : base;
    }

    export function sizeName(size: 's' | 'm' | 'l' | 'xl'): string {
      switch (size) {
        case 's': return 'small';
        case 'm': return 'medium';
        case 'l': return 'large';
        default: return 'huge';
      }
    }

    export function initials(names: string[]): string[] {
      return names.filter((name) => name !== '').map((name) => name[0].toUpperCase());
    }`,
  table: `
    export function deliveryDays(zone: 'city' | 'region' | 'island' | 'world'): number {
      const days = { city: () => 1, region: () => 2, island: () => 5, world: () => 21 };
      return days[zone]();
    }`,
  class: `
    export class Stack {
      private readonly items: string[] = [];

      constructor(private readonly capacity: number) {}

      get size(): number { return this.items.length; }

      push(item: string): void {
        if (this.size >= this.capacity) throw new Error('The stack is full');
        this.items.push(item);
      }

      pop(): string | undefined { return this.items.pop(); }
    }`,
  service: `
    export interface Users { find(id: number): Promise<{ email: string; active: boolean } | undefined> }
    export interface Mailer { send(to: string, subject: string): Promise<void> }

    export class Reminders {
      constructor(private readonly users: Users, private readonly mailer: Mailer) {}

      async remind(id: number): Promise<boolean> {
        const user = await this.users.find(id);
        if (!user) throw new Error('No such user');
        if (!user.active) return false;
        await this.mailer.send(user.email, 'Reminder');
        return true;
      }
    }`,
  fs: `
    import { existsSync, readFileSync } from 'node:fs';

    export function readNote(path: string): string {
      return existsSync(path) ? readFileSync(path, 'utf8').toUpperCase() : 'missing';
    }`,
  fetch: `
    export async function stockOf(sku: string): Promise<number> {
      const response = await fetch('https://shop.example/stock/' + sku);
      if (!response.ok) throw new Error('The shop did not answer');
      const { count } = (await response.json()) as { count: number };
      return count;
    }`,
  clock: `
    export function expiry(seconds: number): number {
      return Date.now() + seconds * 1000;
    }`,
  env: `
    export function logLevel(): string {
      return process.env.SHOP_DEBUG === 'on' ? 'debug' : 'warn';
    }`,
};

test('functions, classes, services and effects get the recorded tests', async ({ expect }) => {
  const project = inlineProject(
    Object.fromEntries(Object.entries(SOURCES).map(([name, text]) => [`src/${name}.ts`, text])),
  );

  await project.generate();

  const testFiles = Object.keys(SOURCES).map((name) => `${name}.gen.test.ts`);
  await expectGolden(expect, 'vitest', project, testFiles);
});
