export interface Book {
  id: string;
  title: string;
  priceCents: number;
  stock: number;
}

export interface Order {
  id: string;
  email: string;
  totalCents: number;
  status: 'paid' | 'shipped' | 'cancelled';
  chargeId: string;
  placedAt: Date;
}

export interface NewOrder {
  email: string;
  bookId: string;
  quantity: number;
  coupon?: string;
}

export interface BookRepository {
  find(id: string): Promise<Book | undefined>;
  search(text: string, limit: number): Promise<Book[]>;
  reserve(id: string, quantity: number): Promise<void>;
}

export interface OrderRepository {
  find(id: string): Promise<Order | undefined>;
  save(order: Order): Promise<void>;
}
