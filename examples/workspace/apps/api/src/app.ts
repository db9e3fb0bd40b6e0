import express, { type Express } from 'express';
import { booksRouter } from './http/books-router';
import { handleErrors } from './http/handle-errors';
import { ordersRouter } from './http/orders-router';
import type { BookRepository } from './orders/order';
import type { OrderService } from './orders/order-service';

export interface Dependencies {
  books: BookRepository;
  orders: OrderService;
  apiKey: string;
}

export function createApp({ books, orders, apiKey }: Dependencies): Express {
  const app = express();
  app.use(express.json());
  app.get('/health', (_req, res) => res.json({ status: 'ok' }));
  app.use('/api/books', booksRouter(books));
  app.use('/api/orders', ordersRouter(orders, apiKey));
  app.use(handleErrors);
  return app;
}
