/** An amount in cents as text, such as `€12.50`. */
export function formatCents(cents: number): string {
  const sign = cents < 0 ? '-' : '';
  return `${sign}€${(Math.abs(cents) / 100).toFixed(2)}`;
}

/**
 * Reads a price as people type it.
 *
 * @example
 * parsePrice('12,50'); // => 1250
 */
export function parsePrice(text: string): number {
  const match = /^(\d+)(?:[.,](\d\d))?$/.exec(text.trim());
  if (!match) throw new Error(`"${text}" is not a price`);
  return Number(match[1]) * 100 + Number(match[2] ?? 0);
}
