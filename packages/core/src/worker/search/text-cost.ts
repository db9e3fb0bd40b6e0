// How hard a made-up text is to read. Whole words and round numbers are easier than their scraps, though longer.
import { SAMPLE_TEXTS } from './samples/by-name.ts';
import { FORMATS } from './samples/formats.ts';

const TOKEN = /[A-Z]?[a-z]+|[A-Z]+|\d+|./gsu;
const KNOWN_WORDS = new Set(
  [...SAMPLE_TEXTS, ...Object.values(FORMATS).flat()].flatMap((text) => tokensOf(text.toLowerCase())),
);

/** A text's words, numbers and single marks. */
export function tokensOf(text: string): string[] {
  return text.match(TOKEN) ?? [];
}

/** Letters that spell no word that a sample has. */
export function isScrap(token: string): boolean {
  return (
    /^[a-z]+$/i.test(token) && (token.length === 1 ? !/[abcxA]/.test(token) : !KNOWN_WORDS.has(token.toLowerCase()))
  );
}

export function significantDigitsOf(digits: string): number {
  return digits.replace(/\D/g, '').replace(/^0+|0+$/g, '').length;
}

export function textCost(text: string): number {
  return tokensOf(text).reduce((sum, token) => sum + tokenCost(token), 1.6);
}

function tokenCost(token: string): number {
  if (/^\d/.test(token)) return 0.1 + significantDigitsOf(token) * 0.2 + token.length * 0.05;
  if (/^[a-z]/i.test(token)) return isScrap(token) ? 0.7 + token.length * 0.15 : 0.35;
  return /[ -~]/.test(token) ? 0.3 : 1.3;
}
