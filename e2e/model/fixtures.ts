import type { ScriptedServer } from '../support/scripted-server.ts';

export const KEY = 'sk-scripted-0123456789';

/** Search cannot invert this hash, so it cannot reach a branch behind it. */
export const DIGEST = `export function digest(text: string): number {
  let hash = 7;
  for (const letter of text) hash = (hash * 31 + letter.charCodeAt(0)) % 1000003;
  return hash;
}
`;

/** That of "open sesame". */
export const PASSWORD_DIGEST = 199111;

export const VAULT = `import { digest } from './digest';

/** Opens for the right password alone. */
export function open(password: string): string {
  return digest(password) === ${PASSWORD_DIGEST} ? 'treasure' : 'locked';
}
`;

export const OPENS = `it('opens for the right password', () => {
  expect(open('open sesame')).toBe('treasure');
});`;

export function configFor({ baseUrl }: Pick<ScriptedServer, 'baseUrl'>, model: object = {}): string {
  return JSON.stringify({ effort: 0.1, model: { baseUrl, name: 'scripted', ...model } });
}
