import { Router } from 'express';
import type { OrderService } from '../orders/order-service';
import { requireKey } from './require-key';

export function ordersRouter(orders: OrderService, apiKey: string): Router {
  const router = Router();

  router.post('/', async (req, res) => {
    const { email, bookId, quantity = 1, coupon } = req.body;
    if (typeof email !== 'string' || !email.includes('@')) {
      return res.status(400).json({ error: 'A valid email is required' });
    }
    if (!bookId) return res.status(400).json({ error: 'bookId is required' });
    if (!Number.isInteger(quantity) || quantity < 1) {
      return res.status(400).json({ error: 'quantity must be a positive whole number' });
    }
    const order = await orders.place({ email, bookId, quantity, coupon });
    return res.status(201).location(`/api/orders/${order.id}`).json(order);
  });

  router.get('/:id', async (req, res) => {
    res.json(await orders.get(req.params.id));
  });

  router.delete('/:id', requireKey(apiKey), async (req, res) => {
    await orders.cancel(String(req.params.id));
    res.status(204).end();
  });

  return router;
}
