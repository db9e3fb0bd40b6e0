import { PaymentError } from '../errors';
import { PaymentGateway } from './payment-gateway';

export class HttpPayments extends PaymentGateway {
  constructor(private readonly baseUrl: string) {
    super();
  }

  async charge(email: string, amountCents: number): Promise<string> {
    const response = await this.post('/charges', { email, amount: amountCents });
    const { id } = (await response.json()) as { id: string };
    return id;
  }

  async refund(chargeId: string): Promise<void> {
    await this.post('/refunds', { charge: chargeId });
  }

  private async post(path: string, body: object): Promise<Response> {
    const response = await fetch(this.baseUrl + path, {
      method: 'POST',
      headers: { 'content-type': 'application/json', authorization: `Bearer ${process.env.PAYMENTS_KEY}` },
      body: JSON.stringify(body),
    });
    if (response.status === 402) throw new PaymentError('The card was declined');
    if (!response.ok) throw new Error(`The payment service answered ${response.status}`);
    return response;
  }
}
