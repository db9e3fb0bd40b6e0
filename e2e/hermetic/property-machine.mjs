// Preloaded into Vitest's workers, it changes the facts of a machine that no variable sets.
import { syncBuiltinESMExports } from 'node:module';
import os from 'node:os';

if (process.send) {
  const RealDate = Date;
  // Another year, and the other part of the week.
  const day = new RealDate().getUTCDay() % 6 === 0 ? '2041-03-06' : '2041-03-09';
  const offset = RealDate.parse(`${day}T12:00:00Z`) - RealDate.now();
  const realNow = RealDate.now;
  RealDate.now = () => realNow() + offset;
  globalThis.Date = new Proxy(RealDate, {
    construct: (target, args, newTarget) =>
      Reflect.construct(target, args.length > 0 ? args : [realNow() + offset], newTarget),
  });
  Math.random = (
    (draw) => () =>
      0.9 + draw() / 10
  )(Math.random);
  Object.assign(os, { hostname: () => 'build-agent', totalmem: () => 2 ** 27 });
  process.stdout.isTTY = true;
  syncBuiltinESMExports();
}
