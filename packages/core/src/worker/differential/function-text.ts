import { PROBE } from '../../shared/mutation-plan.ts';

const NUMBERED = new RegExp(String.raw`${PROBE}\.\w+\([-\d,\s]*|${PROBE}_shared\d+|__vi\w+_import_\d+__`, 'g');

/**
 * Probes and imports are numbered through the file, so an edit changes the text of every function after it. Code may
 * measure or hash that text, so during `work` it has no such numbers.
 */
export async function withSteadyFunctionText<T>(work: () => Promise<T>): Promise<T> {
  const { prototype } = Function;
  const original = Reflect.get(prototype, 'toString');
  const steady = new Proxy(original, {
    apply: (target, self) =>
      (Reflect.apply(target, self, []) as string).replace(NUMBERED, (part) => part.replace(/-?\d+/g, '0')),
  });
  Reflect.set(prototype, 'toString', steady);
  try {
    return await work();
  } finally {
    Reflect.set(prototype, 'toString', original);
  }
}
