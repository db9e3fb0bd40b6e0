import { expect, test } from 'vitest';
import { parse } from '../../shared/syntax/nodes.ts';
import { variablesIn } from './variables.ts';

test('a variable that is read at import may not be unset if an error asks for it', () => {
  const source = `
    const shop = process.env.SHOP ?? '';
    const theme = process.env.THEME ?? 'light';
    export function open() {
      if (!shop || !process.env.TOKEN) throw new Error('SHOP and TOKEN must be set');
    }`;
  expect(variablesIn(parse('shop.ts', source)).demandedEnv).toEqual(['SHOP']);
});
