import type { Lab, Recording } from '../run/lab.ts';

/** The fewest tests found that need modules of their own, so that the others pass in any order. */
export async function testsToIsolate(lab: Lab, tests: Recording[]): Promise<Set<Recording>> {
  const writers = tests.filter(({ changesModuleState }) => changesModuleState);
  const isolated = new Set<Recording>();
  while (writers.length > 0) {
    const shared = tests.filter((test) => !isolated.has(test));
    const victims = await victimsAmong(lab, shared);
    if (victims.length === 0) break;
    const culprits: Recording[] = [];
    for (const writer of writers)
      if (!isolated.has(writer) && (await disturbs(lab, writer, victims))) culprits.push(writer);
    for (const test of culprits.length > 0 && culprits.length <= victims.length ? culprits : victims)
      isolated.add(test);
  }
  return isolated;
}

/** Those that fail after the others, or after themselves, in either direction. */
async function victimsAmong(lab: Lab, tests: Recording[]): Promise<Recording[]> {
  const victims = new Set<Recording>();
  for (const order of [tests, tests.toReversed()]) {
    await lab.refresh();
    for (const test of [...order, ...order]) if (!(await lab.isRepeatable(test))) victims.add(test);
  }
  return [...victims];
}

async function disturbs(lab: Lab, writer: Recording, victims: Recording[]): Promise<boolean> {
  for (const victim of victims) {
    await lab.refresh();
    await lab.isRepeatable(writer);
    if (!(await lab.isRepeatable(victim))) return true;
  }
  return false;
}
