export interface Book {
  id: string;
  title: string;
  priceCents: number;
  stock: number;
}

export async function searchBooks(query: string): Promise<Book[]> {
  const response = await fetch(`/api/books?q=${encodeURIComponent(query)}`);
  if (!response.ok) throw new Error(`The search failed with status ${response.status}`);
  return response.json();
}

export async function placeOrder(email: string, bookId: string, quantity: number): Promise<void> {
  const response = await fetch('/api/orders', {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ email, bookId, quantity }),
  });
  if (response.ok) return;
  const { error } = await response.json();
  throw new Error(error ?? 'The order failed');
}
