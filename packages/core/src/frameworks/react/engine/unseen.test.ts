import { expect, test } from 'vitest';
import { parse } from '../../../shared/syntax/nodes.ts';
import { unseenIn } from './unseen.ts';

const file = parse(
  'view.tsx',
  `const look = cva('p-2');
  const sizes = { small: 'h-4 md:w-4', label: 'text size' };
  export function View({ id }) {
    useEffect(() => load([]), []);
    return <p key={id} className={id ? 'p-2' : 'p-4'} title={id} />;
  }
  View.displayName = 'View';`,
);
const textsOf = (hidesClasses: boolean): string[] => unseenIn(file, { hidesClasses }).map((node) => node.getText());

test('keys, display names and empty dependencies are never asserted', () => {
  expect(textsOf(false)).toEqual(['[]', 'key={id}', "View.displayName = 'View'"]);
});

test('nor are utility classes', () => {
  expect(textsOf(true)).toEqual([
    "cva('p-2')",
    "'h-4 md:w-4'",
    '[]',
    'key={id}',
    "className={id ? 'p-2' : 'p-4'}",
    "View.displayName = 'View'",
  ]);
});
