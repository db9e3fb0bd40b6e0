import { homedir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { vitestDialect } from '../../../engine/emit/dialect.ts';
import { Secrets } from '../../../engine/project/secrets.ts';
import { faultOfBrowser, forBrowser, hostUseIn } from './browser-mode.ts';

test.each([
  ['export const clamp = (n: number) => Math.min(n, 1);', undefined],
  ["import type { FC } from 'react';\nexport const idOf = (node: HTMLElement, _: FC) => node.id;", undefined],
  ["export const first = (window: number[]) => window[0] + ' document';", undefined],
  ["export const isServer = typeof window === 'undefined';", 'window'],
  ['export const Tag = () => <b />;', 'react'],
  ["import { join } from 'node:path';\nexport const path = join('a');", 'node:path'],
  ['export const mode = () => process.env.MODE;', 'process'],
])('%j depends on its host through %s', (text, use) => {
  expect(hostUseIn('/p/a.tsx', text)).toBe(use);
});

test("a test cannot lean on what only Node's runner does", () => {
  const { translate } = forBrowser(vitestDialect(false));
  expect(translate("vi.stubEnv('TZ', 'UTC');", []).lacks).toBe('vi.stubEnv in browser mode');
  expect(translate('vi.useFakeTimers();', []).lacks).toBeUndefined();
});

test("a browser's absence is told without the home folder", async () => {
  const run = { verify: async () => [{ message: `Nothing at ${join(homedir(), 'chromium')}` }], close: async () => {} };
  const fault = await faultOfBrowser(run as never, { secrets: new Secrets([]) } as never);
  expect(fault).toBe(`Nothing at ${join('~', 'chromium')}`);
});
