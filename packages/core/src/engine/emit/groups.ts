import { printString } from '../../shared/print/literals.ts';
import type { TestCase } from '../../shared/test-case.ts';
import { printTest } from './print-test.ts';

/** A `describe` block to be written. */
export interface Group {
  title: string;
  tests: TestCase[];
  /** Its own tests and those of the groups within it. */
  all: TestCase[];
  groups: Group[];
}

export function groupsOf(tests: TestCase[], depth = 0): Group[] {
  const deeper = tests.filter(({ titles }) => titles.length > depth);
  return [...new Set(deeper.map(({ titles }) => titles[depth]!))].map((title) => {
    const all = deeper.filter(({ titles }) => titles[depth] === title);
    return {
      title,
      all,
      tests: all.filter(({ titles }) => titles.length === depth + 1),
      groups: groupsOf(all, depth + 1),
    };
  });
}

export function printGroup({ title, tests, groups }: Group, testFunction: string, hooks: string[] = []): string {
  const parts = [
    ...hooks,
    ...tests.map((test) => printTest(test, testFunction)),
    ...groups.map((group) => printGroup(group, testFunction)),
  ];
  return `describe(${printString(title)}, () => {\n${parts.join('\n\n')}\n});`;
}
