// testwright-ignore
import { Pool } from 'pg';
import { createApp } from './app';
import { OrderService } from './orders/order-service';
import { PostgresBooks, PostgresOrders } from './orders/postgres';
import { HttpPayments } from './payments/http-payments';

const pool = new Pool({ connectionString: process.env.DATABASE_URL });
const books = new PostgresBooks(pool);
const orders = new OrderService(books, new PostgresOrders(pool), new HttpPayments(process.env.PAYMENTS_URL!));

createApp({ books, orders, apiKey: process.env.API_KEY! }).listen(3000);
