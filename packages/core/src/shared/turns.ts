// Lets the engines of several projects share one cap. Each asks the process that started it for a turn before it works.
import type { ChildProcess } from 'node:child_process';

/** Set in an engine whose caller hands out turns. */
export const TURNS_VARIABLE = 'TESTWRIGHT_TURNS';

/** `capacity` is how many requests the asking project's own settings allow at once. */
export type Resource = { kind: 'worker' } | { kind: 'model'; server: string; capacity: number };

/** Runs `work` when `resource` has room for it. */
export type TurnKeeper = (resource: Resource, work: () => Promise<void>) => Promise<void>;

type TurnMessage = { type: 'turn'; ticket: number } & (
  { step: 'wanted'; resource: Resource } | { step: 'granted' | 'over' }
);

const waiting = new Map<number, () => void>();
let nextTicket = 0;

export function isTurnMessage(message: unknown): message is TurnMessage {
  return (message as { type?: unknown }).type === 'turn';
}

/** In the engine: runs `work` in its turn, which is at once unless the caller keeps turns. */
export async function inTurn<T>(resource: Resource, work: () => Promise<T>): Promise<T> {
  if (!process.env[TURNS_VARIABLE] || !process.send) return work();
  const send = (message: TurnMessage): void => void process.send!(message, () => {});
  const ticket = nextTicket++;
  if (ticket === 0) process.on('message', (message) => isTurnMessage(message) && waiting.get(message.ticket)?.());
  await new Promise<void>((resolve) => {
    waiting.set(ticket, resolve);
    send({ type: 'turn', step: 'wanted', ticket, resource });
  });
  try {
    return await work();
  } finally {
    waiting.delete(ticket);
    send({ type: 'turn', step: 'over', ticket });
  }
}

/** In the caller: answers an engine's requests. An engine that ends gives back all of its turns. */
export function serveTurns(engine: ChildProcess, keeper: TurnKeeper): void {
  const held = new Map<number, () => void>();
  engine.on('disconnect', () => held.forEach((release) => release()));
  engine.on('message', (message) => {
    if (!isTurnMessage(message)) return;
    const { ticket } = message;
    if (message.step !== 'wanted') return held.get(ticket)?.();
    void keeper(message.resource, async () => {
      if (!engine.connected) return;
      await new Promise<void>((release) => {
        held.set(ticket, release);
        engine.send({ type: 'turn', step: 'granted', ticket } satisfies TurnMessage, () => {});
      });
      held.delete(ticket);
    });
  });
}
