import { Router } from 'express';
import type { BookRepository } from '../orders/order';

export function booksRouter(books: BookRepository): Router {
  const router = Router();

  router.get('/', async (req, res) => {
    const limit = Math.min(Number(req.query.limit) || 20, 100);
    const found = await books.search(String(req.query.q ?? ''), limit);
    res.json(req.query.inStock === 'true' ? found.filter((book) => book.stock > 0) : found);
  });

  router.get('/:id', async (req, res) => {
    const book = await books.find(req.params.id);
    if (book) res.json(book);
    else res.status(404).json({ error: 'No such book' });
  });

  return router;
}
