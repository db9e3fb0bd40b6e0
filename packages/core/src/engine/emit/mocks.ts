import { isBuiltin } from 'node:module';
import type { MockTarget } from '../../shared/facts.ts';
import type { Fixture } from '../../shared/print/fixtures.ts';
import { printAccess, printKey, printString } from '../../shared/print/literals.ts';
import { PROMISIFIED } from '../analysis/mock-targets.ts';

interface MockMember {
  mock?: string;
  members: Map<string, MockMember>;
}

/** It is put in place by `vi.mock`, and so for every test in the file. */
export function isModuleMock({ module }: Pick<MockTarget, 'module'>): boolean {
  return module !== undefined && !module.isRequired;
}

/** A `vi.mock` call for each imported module that has mock targets. `mockOf` gives the code that stands for one. */
export function moduleMocks(mockTargets: MockTarget[], mockOf: (index: number) => string): string[] {
  const modules = new Map<string, MockMember & { needsOriginal: boolean }>();
  mockTargets.forEach(({ module, path }, index) => {
    if (!module || module.isRequired) return;
    const { specifier, needsOriginal } = module;
    let member: MockMember =
      modules.get(specifier) ?? modules.set(specifier, { members: new Map(), needsOriginal }).get(specifier)!;
    for (const key of path)
      member = member.members.get(key) ?? member.members.set(key, { members: new Map() }).get(key)!;
    member.mock = mockOf(index);
  });
  return [...modules].map(([specifier, module]) => {
    const made = printMember(isBuiltin(specifier) ? withDefault(module) : module);
    const factory = module.needsOriginal
      ? `async (importOriginal) => ({ ...Object(await importOriginal()), ${made.slice(1)})`
      : `() => (${made})`;
    return `vi.mock(${printString(specifier)}, ${factory});`;
  });
}

/** In a DOM environment, Vite reads a built-in module's named imports from its default export. */
function withDefault({ members }: MockMember): MockMember {
  const named = [...members].filter(([key]) => key !== 'default');
  const merged = new Map([...named, ...(members.get('default')?.members ?? [])]);
  return { members: new Map([...named, ['default', { ...members.get('default'), members: merged }]]) };
}

function printMember({ mock, members }: MockMember): string {
  const named = [...members].filter(([key]) => key !== 'new' && key !== '()');
  const [instance, result] = [members.get('new'), members.get('()')];
  const fields = (member: MockMember): string[] =>
    [...member.members].map(([key, inner]) => `${printKey(key)} = ${printMember(inner)};`);
  const callable = instance
    ? `class { ${fields(instance).join(' ')} }`
    : result
      ? `() => (${printMember(result)})`
      : (mock ?? (members.has(PROMISIFIED) ? '() => {}' : undefined));
  const keyOf = (key: string): string => (key === PROMISIFIED ? `[Symbol.for('${key}')]` : printKey(key));
  const object = `{ ${named.map(([key, inner]) => `${keyOf(key)}: ${printMember(inner)}`).join(', ')} }`;
  return !callable ? object : named.length === 0 ? callable : `Object.assign(${callable}, ${object})`;
}

/** The fixture that puts a mock target's mock in place for one test, if `vi.mock` cannot. */
export function installation(
  { name, module, path }: MockTarget,
  localOf: (specifier: string) => string,
  isTyped: boolean,
): Fixture | undefined {
  if (isModuleMock({ module })) return undefined;
  if (!module && path.length === 1) return { kind: 'global', name: path[0]!, value: name };
  const owner = module
    ? localOf(module.specifier)
    : path[0] +
      path
        .slice(1, -1)
        .map((key) => printAccess(key))
        .join('');
  return { kind: 'method', owner, name: path.at(-1)!, implementation: isTyped ? `${name} as never` : name };
}
