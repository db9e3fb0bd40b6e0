import { writeFile } from 'node:fs/promises';
import type { Line } from './cart.js';
import { formatCents } from './money.js';

/** Saves a receipt under today's date, and gives the name of its file. */
export async function saveReceipt(orderId: string, lines: Line[]): Promise<string> {
  const file = `${new Date().toISOString().slice(0, 10)}-${orderId}.txt`;
  const rows = lines.map((line) => `${line.quantity} x ${line.sku} ${formatCents(line.unitCents * line.quantity)}`);
  await writeFile(file, rows.join('\n'));
  return file;
}
