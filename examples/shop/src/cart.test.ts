import { beforeEach, describe, expect, it } from 'vitest';
import { Cart } from './cart.js';

describe('Cart', () => {
  let cart: Cart;

  beforeEach(() => {
    cart = new Cart();
    cart.add('tea', 450, 2);
  });

  it('adds up its lines', () => {
    cart.add('mug', 900);
    expect(cart.total()).toBe(1800);
  });
});
