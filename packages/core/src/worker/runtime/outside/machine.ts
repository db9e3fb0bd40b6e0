import os from 'node:os';
import tty from 'node:tty';
import { MACHINE } from '../../../shared/outside-inputs.ts';
import { read } from './reader.ts';

const OWNERS: Record<string, object> = { os, tty, process };
const { versions } = process;
const properties: { owner: object; name: string; descriptor: PropertyDescriptor; reset(): void }[] = [];

/** What a machine has for one of its facts. Number 0 is the one that the search assumes. */
export function factOf(input: string, machine: number): unknown {
  const { values } = MACHINE[input]!;
  return completed(input, values[machine % values.length]);
}

/** A fresh copy of a value from `MACHINE`, as Node would give it. */
export function completed(input: string, value: unknown): unknown {
  if (input === 'process.versions') return { ...versions, ...(value as object) };
  return typeof value === 'object' ? JSON.parse(JSON.stringify(value)) : value;
}

/** Makes this process look like one of the stand-in machines, and sends reads of its facts to the reader. */
export function watchMachine(machine: number): void {
  for (const [input, { isProperty, staysReal }] of Object.entries(MACHINE)) {
    const [root, ...path] = input.split('.') as [string, ...string[]];
    const name = path.at(-1)!;
    const owner = (path.length > 1 ? Reflect.get(OWNERS[root]!, path[0]!) : OWNERS[root]) as Record<string, unknown>;
    const original = owner[name];
    if (isProperty) watchProperty(input, owner, name, staysReal ? original : factOf(input, machine));
    else if (typeof original === 'function')
      owner[name] = (...args: unknown[]): unknown =>
        read(input, staysReal ? original.apply(owner, args) : factOf(input, machine));
  }
}

/** Undoes what tests have assigned to the machine's properties. */
export function resetMachine(): void {
  for (const { owner, name, descriptor, reset } of properties) {
    reset();
    if (Object.getOwnPropertyDescriptor(owner, name)?.get !== descriptor.get)
      Reflect.defineProperty(owner, name, descriptor);
  }
}

function watchProperty(input: string, owner: object, name: string, usual: unknown): void {
  let value = usual;
  const descriptor = {
    configurable: true,
    enumerable: true,
    get: () => (value === usual ? read(input, usual) : value),
    set: (next: unknown) => void (value = next),
  };
  Object.defineProperty(owner, name, descriptor);
  properties.push({ owner, name, descriptor, reset: () => (value = usual) });
}
