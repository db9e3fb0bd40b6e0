const FREE_SHIPPING_FROM = 5000;
const SHIPPING = 495;

export function totalFor(priceCents: number, quantity: number, coupon?: string): number {
  let subtotal = priceCents * quantity;
  if (quantity >= 10) subtotal *= 0.9;
  if (coupon === 'WELCOME') subtotal = Math.max(subtotal - 500, 0);
  return Math.round(subtotal) + (subtotal >= FREE_SHIPPING_FROM ? 0 : SHIPPING);
}
