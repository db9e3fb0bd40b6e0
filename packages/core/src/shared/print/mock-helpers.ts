// Functions that make a stand-in from plain data or a plain mock. The search runs the very text that a test file declares.

export type MockHelper = 'formDataOf' | 'mockModel' | 'mockQuery' | 'mockSave' | 'mockTransaction';

/** The declaration of each. `typed` gives its text in TypeScript, and nothing in JavaScript. */
export const MOCK_HELPERS: Record<MockHelper, (typed: (text: string) => string) => string[]> = {
  formDataOf: (typed) => [
    `function formDataOf(fields${typed(': Record<string, string>')}) {`,
    'const form = new FormData();',
    'for (const [name, value] of Object.entries(fields)) form.append(name, value);',
    'return form;',
    '}',
  ],
  mockModel: (typed) => [
    '/** A model, whose documents give their fields to `run` when they are saved. */',
    `function mockModel(run${typed(': (...args: never[]) => unknown')}) {`,
    'return class {',
    `constructor(fields${typed(': object')}) {`,
    'Object.assign(this, fields);',
    '}',
    'async save() {',
    `return Object.assign(this, (await Reflect.apply(run, undefined, [{ ...this }]))${typed(' as object')});`,
    '}',
    '};',
    '}',
  ],
  mockQuery: (typed) => [
    '/** A query builder. Once awaited, it gives `run` its arguments and those of each chained call. */',
    `function mockQuery(run${typed(': (...args: never[]) => unknown')}) {`,
    `return function start(...args${typed(': unknown[]')}) {`,
    `const calls${typed(': Record<string, unknown[]>')} = {};`,
    `const query${typed(': object')} = new Proxy({}, {`,
    `get: (_, name${typed(': string')}) => (...given${typed(': unknown[]')})${typed(': unknown')} => {`,
    "if (name === 'then' || name === 'catch') {",
    `const result = Promise.resolve(Reflect.apply(run, undefined, [...args, calls])${typed(' as unknown')});`,
    'return Reflect.apply(result[name], result, given);',
    '}',
    'calls[name] = [...(calls[name] ?? []), ...given];',
    'return query;',
    '},',
    '});',
    'return query;',
    '};',
    '}',
  ],
  mockSave: (typed) => [
    "/** A document's method, which gives `run` the document's fields. */",
    `function mockSave(run${typed(': (...args: never[]) => unknown')}) {`,
    `return async function save(${typed('this: { toObject?: () => object }')}) {`,
    'await Reflect.apply(run, undefined, [this.toObject?.() ?? { ...this }]);',
    'return this;',
    '};',
    '}',
  ],
  mockTransaction: (typed) => [
    '/** Runs a transaction on the mocked client itself. */',
    `function mockTransaction(${typed('this: unknown, ')}work${typed(': unknown[] | ((client: unknown) => unknown)')}) {`,
    'return Array.isArray(work) ? Promise.all(work) : Promise.resolve(work(this));',
    '}',
  ],
};

/** A helper as an expression in JavaScript. */
export function codeOf(helper: MockHelper): string {
  return `(${MOCK_HELPERS[helper](() => '').join('\n')})`;
}
