import type { Recording } from '../../../shared/recording.ts';
import type { ProgramRunner } from '../run/program-runner.ts';

/** The fewest tests found that need modules of their own, so that the others pass in any order. */
export async function testsToIsolate(runner: ProgramRunner, tests: Recording[]): Promise<Set<Recording>> {
  const writers = tests.filter(({ changesModuleState }) => changesModuleState);
  const isolated = new Set<Recording>();
  while (writers.length > 0) {
    const shared = tests.filter((test) => !isolated.has(test));
    const victims = await victimsAmong(runner, shared);
    if (victims.length === 0) break;
    const polluters: Recording[] = [];
    for (const writer of writers)
      if (!isolated.has(writer) && (await disturbs(runner, writer, victims))) polluters.push(writer);
    for (const test of polluters.length > 0 && polluters.length <= victims.length ? polluters : victims)
      isolated.add(test);
  }
  return isolated;
}

/** Those that fail after the others, or after themselves, in either direction. */
async function victimsAmong(runner: ProgramRunner, tests: Recording[]): Promise<Recording[]> {
  const victims = new Set<Recording>();
  for (const order of [tests, tests.toReversed()]) {
    await runner.refresh();
    for (const test of [...order, ...order]) if (!(await runner.isRepeatable(test))) victims.add(test);
  }
  return [...victims];
}

async function disturbs(runner: ProgramRunner, writer: Recording, victims: Recording[]): Promise<boolean> {
  for (const victim of victims) {
    await runner.refresh();
    await runner.isRepeatable(writer);
    if (!(await runner.isRepeatable(victim))) return true;
  }
  return false;
}
