export abstract class PaymentGateway {
  /** Resolves to the id of the charge. */
  abstract charge(email: string, amountCents: number): Promise<string>;
  abstract refund(chargeId: string): Promise<void>;
}
