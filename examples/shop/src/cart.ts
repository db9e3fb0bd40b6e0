export interface Line {
  sku: string;
  unitCents: number;
  quantity: number;
}

export type Coupon = { kind: 'percent'; percent: number } | { kind: 'fixed'; cents: number };

export class Cart {
  readonly #lines = new Map<string, Line>();

  get lines(): Line[] {
    return [...this.#lines.values()];
  }

  add(sku: string, unitCents: number, quantity = 1): void {
    if (quantity < 1) throw new RangeError('quantity must be at least 1');
    const held = this.#lines.get(sku)?.quantity ?? 0;
    this.#lines.set(sku, { sku, unitCents, quantity: held + quantity });
  }

  remove(sku: string): boolean {
    return this.#lines.delete(sku);
  }

  total(coupon?: Coupon): number {
    const subtotal = this.lines.reduce((sum, line) => sum + line.unitCents * line.quantity, 0);
    return coupon ? Math.max(0, subtotal - discount(subtotal, coupon)) : subtotal;
  }
}

function discount(subtotal: number, coupon: Coupon): number {
  return coupon.kind === 'percent' ? Math.round((subtotal * coupon.percent) / 100) : coupon.cents;
}

/** The product with the lowest unit price. */
export function cheapest(lines: Line[]): string {
  return [...lines].sort((a, b) => a.unitCents - b.unitCents)[0].sku;
}
