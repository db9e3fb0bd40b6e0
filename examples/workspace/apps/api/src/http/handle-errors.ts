import type { NextFunction, Request, Response } from 'express';
import { ConflictError, NotFoundError, PaymentError } from '../errors';

export function handleErrors(error: Error, req: Request, res: Response, next: NextFunction): void {
  if (res.headersSent) return next(error);
  if (error instanceof NotFoundError) res.status(404).json({ error: error.message });
  else if (error instanceof ConflictError) res.status(409).json({ error: error.message });
  else if (error instanceof PaymentError) res.status(402).json({ error: error.message });
  else {
    console.error(`${req.method} ${req.path} failed`, error);
    res.status(500).json({ error: 'Something went wrong' });
  }
}
