import crypto from 'node:crypto';
import { syncBuiltinESMExports } from 'node:module';
import { Random } from '../../../shared/random.ts';

/**
 * Puts a seeded stream in place of the platform's secure random numbers, so that a search repeats itself. Every draw
 * still differs from the last, as it would in a test. Gives a function that ends this.
 */
export function seedEntropy(onDraw: () => void): () => void {
  const random = new Random(1);
  function fill<View extends ArrayBufferView>(view: View): View {
    onDraw();
    const bytes = new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
    for (const index of bytes.keys()) bytes[index] = random.between(0, 255);
    return view;
  }
  const randomUUID = (): string =>
    fill(Buffer.alloc(15))
      .toString('hex')
      .replace(/(.{8})(.{4})(.{3})(.{3})/, '$1-$2-4$3-8$4-');
  const randomInt = (...bounds: number[]): number => {
    const [min, max] = (bounds.length > 1 ? bounds : [0, ...bounds]) as [number, number];
    onDraw();
    return random.between(min, max - 1);
  };

  const undo: (() => void)[] = [];
  /** The real function runs first, to check the arguments. `redraw` gets its result, and is skipped for a callback. */
  function replace(owner: object, name: string, redraw: (result: never, args: never) => unknown): void {
    const own = Object.getOwnPropertyDescriptor(owner, name);
    const value = new Proxy(Reflect.get(owner, name) as () => unknown, {
      apply(target, self, args) {
        const result: unknown = Reflect.apply(target, self, args);
        return result === undefined ? onDraw() : redraw(result as never, args as never);
      },
    });
    Object.defineProperty(owner, name, { value, configurable: true, writable: true, enumerable: own?.enumerable });
    undo.push(() => void (own ? Object.defineProperty(owner, name, own) : Reflect.deleteProperty(owner, name)));
  }
  replace(crypto.webcrypto, 'getRandomValues', fill);
  replace(crypto.webcrypto, 'randomUUID', randomUUID);
  replace(crypto, 'randomBytes', fill);
  replace(crypto, 'randomFillSync', (view: ArrayBufferView, args: unknown[]) =>
    args.length === 1 && ArrayBuffer.isView(view) ? fill(view) : (onDraw(), view),
  );
  replace(crypto, 'randomUUID', randomUUID);
  replace(crypto, 'randomInt', (_, bounds: number[]) => randomInt(...bounds));
  syncBuiltinESMExports();
  return () => {
    for (const each of undo) each();
    syncBuiltinESMExports();
  };
}
