export interface Warehouse {
  count(sku: string): Promise<number>;
  take(sku: string, quantity: number): Promise<void>;
}

/** Sets goods aside, and gives how many are left. */
export async function reserve(warehouse: Warehouse, sku: string, quantity: number): Promise<number> {
  const available = await warehouse.count(sku);
  if (available < quantity) throw new Error(`only ${available} of ${sku} in stock`);
  await warehouse.take(sku, quantity);
  return available - quantity;
}
