import { isBuiltin } from 'node:module';
import { PROMISIFIED, type MockedModule, type MockTarget } from '../../shared/facts.ts';
import type { Fixture } from '../../shared/print/fixtures.ts';
import { printAccess, printKey, printString } from '../../shared/print/literals.ts';

interface MockMember {
  /** Code for the member itself. */
  mock?: string;
  /** For a class or a client's factory, which must also pass its arguments to the mock. */
  recording?: { parameters: string; call: string; isClass: boolean };
  members: Map<string, MockMember>;
}

type ModuleMock = MockMember & { module: MockedModule };

const IMPORTED_ORIGINAL = 'Object(await importOriginal())';

/** It is put in place before the source loads, and so for every test in the file. */
export function isModuleMock({ module }: Pick<MockTarget, 'module'>): boolean {
  return module !== undefined && module.via !== 'spy';
}

/** The top-level statements that declare the mocks and put the modules' in place. */
export function mockStatements(mockTargets: MockTarget[], isTyped: boolean): string[] {
  return [
    ...mockTargets
      .filter(({ inert }) => !inert)
      .map((target) => `const ${target.name} = ${isModuleMock(target) ? 'vi.hoisted(() => vi.fn())' : 'vi.fn()'};`),
    ...moduleMocks(mockTargets, (index) => mockTargets[index]!.name, isTyped),
  ];
}

/** The statements that replace each module with mock targets. `mockOf` gives the code that stands for a target. */
export function moduleMocks(mockTargets: MockTarget[], mockOf: (index: number) => string, isTyped = false): string[] {
  const modules = new Map<string, ModuleMock>();
  mockTargets.forEach(({ module, path, inert, wrapper, receives }, index) => {
    if (!module || module.via === 'spy') return;
    const key = `${module.via} ${module.specifier}`;
    if (!modules.has(key)) modules.set(key, { members: new Map(), module });
    const member = memberAt(modules.get(key)!, path);
    if (receives) {
      const parameters = `...args${isTyped ? ': unknown[]' : ''}`;
      member.recording = { parameters, call: `(${mockOf(index)})(...args);`, isClass: receives === 'class' };
    }
    member.mock = inert ?? (wrapper ? `${wrapper}(${mockOf(index)})` : mockOf(index));
  });
  const isByVitest = ({ module }: ModuleMock): boolean => module.via === 'import' || module.isInRegistry === true;
  const required = [...modules.values()].filter((mock) => !isByVitest(mock));
  return [
    ...[...modules.values()].filter(isByVitest).map(printViMock),
    ...(required.length > 0 ? [printLoaderMock(required, isTyped), 'beforeAll(mockLoader);'] : []),
  ];
}

function memberAt(root: MockMember, path: string[]): MockMember {
  return path.reduce(
    (member, key) => member.members.get(key) ?? member.members.set(key, { members: new Map() }).get(key)!,
    root,
  );
}

function printViMock(mock: ModuleMock): string {
  const { specifier, needsOriginal, via } = mock.module;
  const made = printModule(isBuiltin(specifier) && via === 'import' ? withDefault(mock) : mock, IMPORTED_ORIGINAL);
  return `vi.mock(${printString(specifier)}, ${needsOriginal ? 'async (importOriginal)' : '()'} => (${made}));`;
}

function printModule(mock: ModuleMock, original: string): string {
  const { needsOriginal, kept = [], isInRegistry } = mock.module;
  for (const path of kept) {
    // To such a runner, the default export of a CommonJS package is the package itself.
    const keys = isInRegistry && path[0] === 'default' ? path.slice(1) : path;
    memberAt(mock, path).mock = original + keys.map((key) => printAccess(key)).join('');
  }
  const made = printMember(mock);
  return needsOriginal && made.startsWith('{') ? `{ ...${original}, ${made.slice(1)}` : made;
}

/** `vi.mock` reaches only imports. This stands in Node's own loaders, and gives packages the real modules. */
function printLoaderMock(mocks: ModuleMock[], isTyped: boolean): string {
  const [text, cast] = isTyped ? [': string', ' as never'] : ['', ''];
  const casesFor = (via: MockedModule['via'], original: string): string[] =>
    mocks
      .filter(({ module }) => module.via === via)
      .map((mock) => {
        const { specifier } = mock.module;
        const test = isBuiltin(specifier)
          ? `id.replace('node:', '') === ${printString(specifier.replace('node:', ''))}`
          : specifier.startsWith('.')
            ? `resolve(this.filename, id) === require.resolve(${printString(specifier)})`
            : `id === ${printString(specifier)}`;
        return `if (${test}) return ${printModule(mock, original)};`;
      });
  const required = casesFor('require', 'load.call(this, id)');
  const builtins = casesFor('builtin', 'getBuiltinModule(id)');
  const when = (cases: string[], ...lines: string[]): string[] => (cases.length > 0 ? lines : []);
  return [
    'const mockLoader = vi.hoisted(() => {',
    'const { getBuiltinModule } = process;',
    ...when(
      required,
      "const { prototype, createRequire } = getBuiltinModule('node:module');",
      'const { cache } = createRequire(process.execPath);',
      'const load = prototype.require;',
      `const isOwn = (path${text}) => !path.includes('node_modules');`,
      'const forget = () => Object.keys(cache).filter(isOwn).forEach((path) => delete cache[path]);',
    ),
    ...when(
      required.filter((code) => code.includes('require.resolve(')),
      `const resolve = (from${text}, id${text}) => id.startsWith('.') && createRequire(from).resolve(id);`,
    ),
    'const install = () => {',
    ...when(
      required,
      `prototype.require = function (id${text}) {`,
      'if (!isOwn(this.filename)) return load.call(this, id);',
      ...required,
      'return load.call(this, id);',
      '};',
    ),
    ...when(
      builtins,
      `process.getBuiltinModule = ((id${text}) => {`,
      ...builtins,
      'return getBuiltinModule(id);',
      `})${cast};`,
    ),
    'return () => {',
    ...when(required, 'prototype.require = load;', 'forget();'),
    ...when(builtins, 'process.getBuiltinModule = getBuiltinModule;'),
    '};',
    '};',
    ...when(required, 'forget();'),
    'install();',
    'return install;',
    '});',
  ].join('\n');
}

/** In a DOM environment, Vite reads a built-in module's named imports from its default export. */
function withDefault(mock: ModuleMock): ModuleMock {
  const { members } = mock;
  const named = [...members].filter(([key]) => key !== 'default');
  const merged = new Map([...named, ...(members.get('default')?.members ?? [])]);
  return { ...mock, members: new Map([...named, ['default', { ...members.get('default'), members: merged }]]) };
}

function printMember({ mock, recording, members }: MockMember): string {
  const named = [...members].filter(([key]) => key !== 'new' && key !== '()');
  const [instance, result] = [members.get('new'), members.get('()')];
  const fields = (member: MockMember): string[] =>
    [...member.members].map(([key, inner]) => `${printKey(key)} = ${printMember(inner)};`);
  const callable =
    recording && (recording.isClass || result)
      ? recording.isClass
        ? `class { ${instance ? fields(instance).join(' ') : ''} constructor(${recording.parameters}) { ${recording.call} } }`
        : `(${recording.parameters}) => { ${recording.call} return ${printMember(result!)}; }`
      : instance
        ? `class { ${fields(instance).join(' ')} }`
        : result
          ? `() => (${printMember(result)})`
          : (mock ?? (members.has(PROMISIFIED) ? '() => {}' : undefined));
  const keyOf = (key: string): string => (key === PROMISIFIED ? `[Symbol.for('${key}')]` : printKey(key));
  const object = `{ ${named.map(([key, inner]) => `${keyOf(key)}: ${printMember(inner)}`).join(', ')} }`;
  return !callable ? object : named.length === 0 ? callable : `Object.assign(${callable}, ${object})`;
}

/** The fixture that puts a mock target's mock in place for one test, if no module mock does. */
export function installation(
  { name, module, path, wrapper }: MockTarget,
  localOf: (specifier: string) => string,
  isTyped: boolean,
): Fixture | undefined {
  if (isModuleMock({ module })) return undefined;
  if (!module && path.length === 1) return { kind: 'global', name: path[0]!, value: name };
  const [root, ...keys] = module ? [localOf(module.specifier), ...path] : path;
  const owner = keys.slice(0, -1).reduce((code, key) => code + printAccess(key), root!);
  const mock = wrapper ? `${wrapper}(${name})` : name;
  return { kind: 'method', owner, name: path.at(-1)!, implementation: isTyped ? `${mock} as never` : mock };
}
