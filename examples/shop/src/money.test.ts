import { describe, expect, it } from 'vitest';
import { formatCents, parsePrice } from './money.js';

describe('formatCents', () => {
  it('shows two decimals', () => {
    expect(formatCents(1250)).toBe('€12.50');
  });

  it('puts the sign first', () => {
    expect(formatCents(-5)).toBe('-€0.05');
  });
});

describe('parsePrice', () => {
  it('takes a decimal comma', () => {
    expect(parsePrice('12,50')).toBe(1250);
  });
});
