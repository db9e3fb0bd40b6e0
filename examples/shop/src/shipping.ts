const FREE_FROM_CENTS = 5000;

export interface Parcel {
  totalCents: number;
  grams: number;
  zone: 'home' | 'europe' | 'world';
}

/** What it costs to send a parcel, in cents. */
export function shippingCost(parcel: Parcel): number {
  if (parcel.grams > 30_000) throw new RangeError('a parcel may weigh 30 kg at most');
  if (parcel.zone === 'home') return parcel.totalCents >= FREE_FROM_CENTS ? 0 : 490;
  const perKilo = parcel.zone === 'europe' ? 150 : 600;
  return 990 + Math.ceil(parcel.grams / 1000) * perKilo;
}
