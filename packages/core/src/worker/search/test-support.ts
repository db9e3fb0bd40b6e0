import fc from 'fast-check';
import { BOOLEAN, FIXED_SHAPES, GENERIC, NUMBER, STRING, type FileFacts, type Shape } from '../../shared/facts.ts';
import type { Field, ShapeId } from '../../shared/field.ts';
import { imported, literal, rootsOf, type Expr, type Program } from '../../shared/program.ts';
import { Random } from '../../shared/random.ts';
import { Programs } from './inputs/programs.ts';
import { Scalars } from './inputs/scalars.ts';
import { Values } from './inputs/values.ts';
import { Variations, type Parent } from './inputs/vary.ts';
import type { SearchSession } from './session.ts';

const shapes: Shape[] = FIXED_SHAPES.map((kind) => ({ kind }));
const add = (shape: Shape): ShapeId => shapes.push(shape) - 1;
const field = (name: string, shape: ShapeId): Field => ({ name, shape });
const optional = (name: string, shape: ShapeId): Field => ({ name, shape, isOptional: true });
const constant = (value: string | undefined): ShapeId => add({ kind: 'constant', value: literal(value) });
const record = (...fields: Field[]): ShapeId => add({ kind: 'object', fields, calls: [], producers: [] });
const method = (returns: ShapeId, ...parameters: Field[]): ShapeId =>
  add({ kind: 'object', fields: [], calls: [{ parameters, returns }], producers: [] });
const exported = (name: string): Expr => imported({ from: '/shop.ts', name, local: name });

const VOID = constant(undefined);
const SIZE = add({ kind: 'union', options: [constant('small'), constant('large')] });
const ITEM = record(field('name', STRING), field('price', NUMBER), optional('size', SIZE), optional('isGift', BOOLEAN));
const ITEMS = add({ kind: 'array', item: ITEM });
const NUMBERS = add({ kind: 'array', item: NUMBER });
const PAIR = add({ kind: 'tuple', items: [field('0', STRING), field('1', NUMBER)] });
const TREE = record(field('value', NUMBER), field('children', shapes.length + 1));
add({ kind: 'array', item: TREE });
const PRICER = method(NUMBER, field('item', ITEM));
const CART_METHODS = [field('add', method(VOID, field('item', ITEM))), field('total', method(NUMBER))];
const CART = shapes.length;
add({
  kind: 'object',
  name: 'Cart',
  fields: CART_METHODS,
  calls: [],
  isClass: true,
  isNominal: true,
  producers: [{ callee: exported('Cart'), isNew: true, signature: { parameters: [], returns: CART } }],
});

export const SHAPES = { SIZE, ITEM, ITEMS, NUMBERS, PAIR, TREE };

const fn = (name: string, ...parameters: Field[]): FileFacts['subjects'][number] => ({
  titles: [name],
  fn: -1,
  use: 'call',
  target: exported(name),
  signatures: [{ parameters, returns: NUMBER }],
});
const member = (name: string, returns: ShapeId, ...parameters: Field[]): FileFacts['subjects'][number] => ({
  titles: ['Cart', name],
  fn: -1,
  use: 'call',
  receiver: CART,
  signatures: [{ parameters, returns }],
});

/** What analysis would say of a small module with functions, a callback, a generic and a class. */
export const FACTS: FileFacts = {
  path: '/shop.ts',
  shapes,
  subjects: [
    fn('sum', field('values', NUMBERS)),
    fn('priceOf', field('items', ITEMS), optional('pricer', PRICER)),
    fn('depthOf', field('tree', TREE), field('entry', PAIR)),
    fn('compare', field('a', GENERIC), field('b', GENERIC)),
    fn('checkout', field('cart', CART), optional('code', STRING)),
    member('add', VOID, field('item', ITEM)),
    member('total', NUMBER),
  ],
  examples: [],
  vocabulary: { numbers: [100], strings: ['SAVE10'], keys: ['size'], patterns: [], env: [], hasTypeGuards: false },
  mockTargets: [],
  errors: [],
  hiddenMembers: {},
};

export const anySeed = fc.integer();
export const anySubject = fc.nat(FACTS.subjects.length - 1);

export type Generators = Pick<SearchSession, 'facts' | 'random' | 'values' | 'programs' | 'variations'>;

/** The parts of a session that run no code. */
export function generatorsFor(seed: number): Generators {
  const random = new Random(seed);
  const values = new Values(FACTS, random, new Scalars(random, FACTS.vocabulary));
  const programs = new Programs(FACTS, values, random);
  return { facts: FACTS, random, values, programs, variations: new Variations(FACTS, values, programs, random) };
}

/** A program as if its run had used a timer, which lets variation add steps of every kind. */
export function parentOf(program: Program): Parent {
  const unused = { clock: false, dates: false, random: false, draws: 0, isLazy: false, locale: false };
  return {
    program,
    members: new Map(),
    usage: {
      ...unused,
      timers: true,
      env: new Set(),
      stubs: new Map(),
      stubsAtImport: new Map(),
      mockTargets: new Set(),
      logs: new Set(),
    },
  };
}

/** A program for a subject, after `generations` rounds of variation. */
export function evolved({ values, programs, variations }: Generators, subject: number, generations: number): Program {
  let program: Program | undefined;
  while (!program) program = values.attempt(() => programs.fresh(subject));
  for (let count = 0; count < generations; count++) program = variations.of(parentOf(program));
  return program;
}

/** Why a program could not be printed as a test that compiles. */
export function defectsOf(program: Program): string[] {
  const { steps } = program;
  const defects: string[] = [];
  if (new Set(steps.map(({ id }) => id)).size < steps.length) defects.push('two steps share an id');
  if (steps.every(({ subject }) => subject === undefined)) defects.push('no step calls a subject');
  const visit = (node: Expr, position: number, bound: string[]): void => {
    if (node.kind === 'variable' && !steps.slice(0, position).some(({ id }) => id === node.step))
      defects.push(`step ${node.step} is used before it runs`);
    if (node.kind === 'parameter' && !bound.includes(node.name)) defects.push(`${node.name} is not in scope`);
    if (node.kind === 'object' && new Set(node.keys).size !== node.items.length) defects.push('keys and values differ');
    const shape = node.kind === 'object' && node.shape !== undefined ? shapes[node.shape] : undefined;
    for (const { name, isOptional } of shape?.kind === 'object' ? shape.fields : [])
      if (!isOptional && node.kind === 'object' && !node.keys.includes(name)) defects.push(`${name} is missing`);
    const parameters = node.kind === 'call' || node.kind === 'new' ? (node.parameters ?? []) : [];
    for (const { name, isOptional } of parameters.slice(node.items.length - 1))
      if (!isOptional) defects.push(`${name} is missing`);
    const inner = node.kind === 'function' ? [...bound, ...node.parameters.map(({ name }) => name)] : bound;
    for (const item of node.items) visit(item, position, inner);
  };
  rootsOf(program).forEach((root, position) => visit(root, position, []));
  return defects;
}
