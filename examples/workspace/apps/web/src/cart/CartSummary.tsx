import { formatPrice } from '../money';
import type { CartLine } from './use-cart';

interface Props {
  lines: CartLine[];
  totalCents: number;
  onRemove: (id: string) => void;
}

export function CartSummary({ lines, totalCents, onRemove }: Props) {
  if (lines.length === 0) return <p>Your cart is empty.</p>;

  return (
    <section>
      <h2>Your cart</h2>
      <ul>
        {lines.map(({ book, quantity }) => (
          <li key={book.id}>
            {book.title} {quantity > 1 && `× ${quantity}`}
            <button aria-label={`Remove ${book.title}`} onClick={() => onRemove(book.id)}>
              Remove
            </button>
          </li>
        ))}
      </ul>
      <p>Total: {formatPrice(totalCents)}</p>
      {totalCents < 5000 && <p>Add {formatPrice(5000 - totalCents)} more for free shipping.</p>}
    </section>
  );
}
