// Prints what a library does under a fixed script of calls, one line each. It shares nothing with Testwright.
// Usage: node --import tsx witness.mjs SCRIPT SOURCE...
import { pathToFileURL } from 'node:url';
import { inspect } from 'node:util';

const [script, ...sources] = process.argv.slice(2);
const seeded = (state) => () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647;
Math.random = seeded(7);
Date.now = () => 1_700_000_000_000;

const library = {};
for (const source of sources) {
  const exported = await import(pathToFileURL(source).href).catch((error) => {
    // An index that re-exports types as if they were values loads only through a bundler.
    if (error instanceof SyntaxError && source.endsWith('index.ts')) return {};
    throw error;
  });
  for (const [name, value] of Object.entries(exported)) library[name === 'default' ? value.name : name] ??= value;
}

// What callers are not meant to look at: private fields, and the names of functions.
function visible(value, depth = 0) {
  if (typeof value === 'function') return 'function';
  if (typeof value === 'number') return Number(value.toPrecision(9)) + 0;
  if (typeof value !== 'object' || value === null || value instanceof Date) return value;
  if (value instanceof Error) return `${value.name}: ${value.message}`;
  if (depth > 8) return '...';
  if (Symbol.iterator in value) return Array.from(value, (item) => visible(item, depth + 1));
  const entries = Object.entries(value).filter(([key]) => key[0] !== '_');
  return Object.fromEntries(entries.map(([key, item]) => [key, visible(item, depth + 1)]));
}

const lines = [];
function see(call) {
  let outcome;
  try {
    outcome = call();
  } catch (error) {
    outcome = error;
  }
  lines.push(inspect(visible(outcome), { depth: null, sorted: true, breakLength: Infinity, compact: true }));
}
console.warn = console.error = (...args) => see(() => args);

const random = seeded(11);
const between = (low, high) => low + Math.floor(random() * (high - low + 1));
const pick = (items) => items[between(0, items.length - 1)];
await (await import(pathToFileURL(script).href)).default(library, { see, between, pick });
process.stdout.write(lines.join('\n'), () => process.exit());
