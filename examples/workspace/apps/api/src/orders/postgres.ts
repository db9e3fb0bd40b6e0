import type { Pool } from 'pg';
import { ConflictError } from '../errors';
import type { Book, BookRepository, Order, OrderRepository } from './order';

export class PostgresBooks implements BookRepository {
  constructor(private readonly pool: Pool) {}

  async find(id: string): Promise<Book | undefined> {
    const { rows } = await this.pool.query<Book>('SELECT * FROM books WHERE id = $1', [id]);
    return rows[0];
  }

  async search(text: string, limit: number): Promise<Book[]> {
    const { rows } = await this.pool.query<Book>('SELECT * FROM books WHERE title ILIKE $1 LIMIT $2', [
      `%${text}%`,
      limit,
    ]);
    return rows;
  }

  async reserve(id: string, quantity: number): Promise<void> {
    const { rowCount } = await this.pool.query('UPDATE books SET stock = stock - $2 WHERE id = $1 AND stock >= $2', [
      id,
      quantity,
    ]);
    if (rowCount === 0) throw new ConflictError('The book has sold out');
  }
}

export class PostgresOrders implements OrderRepository {
  constructor(private readonly pool: Pool) {}

  async find(id: string): Promise<Order | undefined> {
    const { rows } = await this.pool.query<Order>('SELECT * FROM orders WHERE id = $1', [id]);
    return rows[0];
  }

  async save(order: Order): Promise<void> {
    await this.pool.query('CALL save_order($1)', [JSON.stringify(order)]);
  }
}
