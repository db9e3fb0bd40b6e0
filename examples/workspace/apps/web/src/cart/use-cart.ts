import { useState } from 'react';
import type { Book } from '../api';

export interface CartLine {
  book: Book;
  quantity: number;
}

export function useCart() {
  const [lines, setLines] = useState<CartLine[]>([]);

  function add(book: Book) {
    setLines((current) =>
      current.some((line) => line.book.id === book.id)
        ? current.map((line) => (line.book.id === book.id ? { ...line, quantity: line.quantity + 1 } : line))
        : [...current, { book, quantity: 1 }],
    );
  }

  function remove(id: string) {
    setLines((current) => current.filter((line) => line.book.id !== id));
  }

  const totalCents = lines.reduce((sum, line) => sum + line.book.priceCents * line.quantity, 0);
  return { lines, totalCents, add, remove, clear: () => setLines([]) };
}
