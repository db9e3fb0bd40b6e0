import type { NamedValues } from '../../../shared/scenarios.ts';

const AMOUNT = /(pages|count|total|length|size|max|rows|columns|stars|steps)/i;
const MAX_AMOUNT = 150;

/** A template may repeat an element that many times, and burns no fuel on it. `numbers` are those in the source. */
export function refuseLargeAmounts(props: NamedValues | undefined, numbers: number[]): void {
  for (const [name, value] of Object.entries(props ?? {})) {
    if (typeof value !== 'number' || value <= MAX_AMOUNT || !AMOUNT.test(name)) continue;
    // What is no error is neither pinned nor reported.
    if (!numbers.some((number) => Math.abs(number - value) <= 1)) throw { unfit: name };
  }
}
