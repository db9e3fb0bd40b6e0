import type { ts } from 'ts-morph';
import type { Replacements } from '../../../engine/analysis/replacements.ts';
import { record } from '../../../engine/analysis/scenario-shapes.ts';
import type { DetectionContext } from '../../../engine/seams/framework.ts';
import type { Field } from '../../../shared/field.ts';
import type { Expr } from '../../../shared/program.ts';
import { domDetailsOf } from '../../dom/engine/scenarios.ts';
import { RENDER_OPTIONS, type ReactDetails } from '../scenario.ts';
import { Connections } from './connections.ts';
import { Isolation } from './isolation.ts';
import { packageOf } from './mentions.ts';
import { Mocks } from './mocks.ts';
import { customRendersOf, supportWrapperOf, type Harness } from './test-helpers.ts';
import { ROUTER, STORE, type Wrapper } from './wrapper.ts';
import { WrapperFinder } from './wrappers.ts';

/** What a test sets up around one component or hook. */
export interface Surrounding {
  /** The scenario's fields for the props of wrappers and the replies of mocks. */
  fields: Field[];
  collaborators: Expr[];
  details: ReactDetails;
  /** The project's code that runs with it. */
  running: ts.Node[];
}

const connectionsByChecker = new WeakMap<ts.TypeChecker, Connections>();

/** The providers and mocks for the subjects of one file. */
export class Surroundings {
  readonly #context: DetectionContext;
  readonly #isolation: Isolation;
  readonly #mocks: Mocks;

  constructor(context: DetectionContext) {
    const { table, loaded, mocksModules } = context;
    const { checker } = table;
    if (!connectionsByChecker.has(checker)) connectionsByChecker.set(checker, new Connections(checker));
    this.#context = context;
    this.#isolation = new Isolation(checker, connectionsByChecker.get(checker)!, loaded[0]!, mocksModules);
    this.#mocks = new Mocks(table, this.#isolation, loaded[0]!);
  }

  of(name: string, code: ts.Node, kind: 'component' | 'hook'): Surrounding {
    const { table, loaded } = this.#context;
    const support = supportWrapperOf(this.#context);
    const needed = new WrapperFinder(this.#context, this.#isolation)
      .around(name, code)
      .filter((each) => !support?.supplies.has(each.name));
    const render =
      kind === 'component' && !support ? customRendersOf(this.#context).find((each) => suits(each, needed)) : undefined;
    const wrappers = [...(support ? [support] : []), ...needed.filter((each) => !render?.supplies.has(each.name))];
    const others = [...wrappers, ...(render ? [render] : [])];
    for (const each of others) {
      const of = 'type' in each && each.type.kind === 'import' ? each.type.of.from : undefined;
      if (each.code ?? of) this.#mocks.noteImport(each.code?.getSourceFile() ?? of!);
    }
    const reach = this.#isolation.reachOf([code, ...others.flatMap((each) => each.code ?? [])]);
    const { names, fields } = this.#mocks.add(reach);
    const running = [
      code,
      ...others.flatMap((each) => each.code ?? []),
      ...reach.flatMap((each) => (each.target && !this.#isolation.roleOf(each) ? [each.target] : [])),
    ];
    const keys = wrappers.map((each) => `in${each.name}`);
    return {
      fields: [
        ...wrappers.map(({ props }, at) => ({ name: keys[at]!, shape: record(table, props) })),
        ...(render ? this.#renderOptions(render, needed) : []),
        ...fields,
      ],
      running,
      collaborators: [...wrappers.map(({ type }) => type), ...(render ? [render.value] : [])],
      details: {
        ...domDetailsOf(loaded, running),
        mocks: names,
        wrappers: keys,
        isOptimistic: kind === 'hook' && reach.some(({ name }) => name === 'useOptimistic'),
        suspends: reach.some((each) => packageOf(each) === 'react' && /^(use|lazy)$/.test(each.name)),
      },
    };
  }

  replacements(): Replacements {
    return this.#mocks.replacements(this.#context.loaded);
  }

  #renderOptions({ stateOption, supplies }: Harness, needed: Wrapper[]): Field[] {
    const { table } = this.#context;
    const store = supplies.has(STORE) ? needed.find(({ name }) => name === STORE) : undefined;
    const made = store && table.shapes[store.props[0]!.shape];
    if (made?.kind !== 'snippet') return [];
    const state = { name: stateOption!, shape: table.add({ kind: 'partial', of: made.items.at(-1)!.shape }) };
    return [{ name: RENDER_OPTIONS, shape: record(table, [state]) }];
  }
}

/** It supplies something that is needed, and takes away no input that the test must set. */
function suits({ supplies, stateOption }: Harness, needed: Wrapper[]): boolean {
  const supplied = needed.filter(({ name }) => supplies.has(name));
  const isSettable = ({ name, props }: Wrapper): boolean =>
    name === STORE ? stateOption !== undefined : name !== ROUTER || !props.some(({ isOptional }) => isOptional);
  return supplied.length > 0 && supplied.every(isSettable);
}
