import type { Book } from '../api';
import { formatPrice } from '../money';

export function BookCard({ book, onAdd }: { book: Book; onAdd: (book: Book) => void }) {
  const soldOut = book.stock === 0;

  return (
    <article className={soldOut ? 'book book--sold-out' : 'book'}>
      <h3>{book.title}</h3>
      <p>{formatPrice(book.priceCents)}</p>
      {!soldOut && book.stock <= 3 && <p>Only {book.stock} left</p>}
      <button disabled={soldOut} onClick={() => onAdd(book)}>
        {soldOut ? 'Sold out' : 'Add to cart'}
      </button>
    </article>
  );
}
