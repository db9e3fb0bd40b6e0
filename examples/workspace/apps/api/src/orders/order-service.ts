import { ConflictError, NotFoundError } from '../errors';
import type { PaymentGateway } from '../payments/payment-gateway';
import type { BookRepository, NewOrder, Order, OrderRepository } from './order';
import { totalFor } from './pricing';

export class OrderService {
  constructor(
    private readonly books: BookRepository,
    private readonly orders: OrderRepository,
    private readonly payments: PaymentGateway,
  ) {}

  async place({ email, bookId, quantity, coupon }: NewOrder): Promise<Order> {
    const book = await this.books.find(bookId);
    if (!book) throw new NotFoundError('Book', bookId);
    if (book.stock < quantity) throw new ConflictError(`Only ${book.stock} left of ${book.title}`);

    const totalCents = totalFor(book.priceCents, quantity, coupon);
    const chargeId = await this.payments.charge(email, totalCents);
    const order: Order = { id: crypto.randomUUID(), email, totalCents, status: 'paid', chargeId, placedAt: new Date() };
    try {
      await this.books.reserve(bookId, quantity);
      await this.orders.save(order);
    } catch (error) {
      await this.payments.refund(chargeId);
      throw error;
    }
    return order;
  }

  async get(id: string): Promise<Order> {
    const order = await this.orders.find(id);
    if (!order) throw new NotFoundError('Order', id);
    return order;
  }

  async cancel(id: string): Promise<void> {
    const order = await this.get(id);
    if (order.status === 'cancelled') return;
    if (order.status === 'shipped') throw new ConflictError('The order has already shipped');
    await this.payments.refund(order.chargeId);
    await this.orders.save({ ...order, status: 'cancelled' });
  }
}
