import { useState } from 'react';
import { placeOrder } from './api';
import { CartSummary } from './cart/CartSummary';
import { useCart } from './cart/use-cart';
import { Catalogue } from './catalogue/Catalogue';
import { CheckoutForm } from './checkout/CheckoutForm';

export function App() {
  const cart = useCart();
  const [ordered, setOrdered] = useState(false);

  async function checkOut(email: string) {
    for (const { book, quantity } of cart.lines) await placeOrder(email, book.id, quantity);
    cart.clear();
    setOrdered(true);
  }

  return (
    <main>
      <h1>Bookshop</h1>
      <Catalogue onAdd={cart.add} />
      {ordered && <p role="status">Thank you for your order.</p>}
      <CartSummary lines={cart.lines} totalCents={cart.totalCents} onRemove={cart.remove} />
      {cart.lines.length > 0 && <CheckoutForm onSubmit={checkOut} />}
    </main>
  );
}
