import type { RequestHandler } from 'express';

export function requireKey(apiKey: string): RequestHandler {
  return (req, res, next) => {
    const given = req.get('x-api-key');
    if (!given) {
      res.status(401).json({ error: 'An API key is required' });
    } else if (given !== apiKey) {
      res.status(403).json({ error: 'The API key is not valid' });
    } else {
      next();
    }
  };
}
