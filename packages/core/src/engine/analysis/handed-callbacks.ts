// Start-up code hands functions to packages: a strategy's `verify`, an upload's `fileFilter`, a queue's processor.
// Tests mock the package's function, and take each callback from its call.
import { isBuiltin } from 'node:module';
import { ts } from 'ts-morph';
import type { MockTarget } from '../../shared/facts.ts';
import type { ModulePlan } from '../../shared/mutation-plan.ts';
import { isJavaScript } from '../../shared/paths.ts';
import { printAccess } from '../../shared/print/literals.ts';
import type { ExprOf } from '../../shared/program.ts';
import { contains, isAccess, wrapped } from '../../shared/syntax/nodes.ts';
import { callOf, isInFunction } from '../boundary/flow.ts';
import { isStore } from '../boundary/known-packages.ts';
import { usesIn, type Use } from '../boundary/uses.ts';
import { callbacksIn, callbackSubject, mentions, type Callback } from './callbacks.ts';
import { identifierFor } from './exports.ts';
import type { ShapeTable } from './shapes.ts';
import type { FoundSubject } from './subjects.ts';

/** A server calls what takes these. Other callbacks, such as a reducer, show through what the package makes of them. */
const SERVER_PARAMETER = /^_?(req(uest)?|res(ponse)?|next|done|cb|callback|socket|job)$/;

/** One call of a package's function with callbacks. */
interface HandOver {
  use: Use;
  callbacks: Callback[];
}

export class HandedCallbacks {
  readonly found: FoundSubject[] = [];
  /** The functions to mock. */
  readonly receivers: Use[];
  readonly #sources: { source: ExprOf<'handed'>; use: Use }[] = [];

  /** `loaded`: the file, and then what loads before it. `others`: its subjects so far. */
  constructor(table: ShapeTable, plan: ModulePlan, loaded: ts.SourceFile[], others: FoundSubject[]) {
    const [file, ...before] = loaded;
    const atLoad = [...before, ...(file ? [file] : [])]
      .flatMap(usesIn)
      .filter(({ node, module }) => module && !isInFunction(node) && callOf(node));
    const handOvers = atLoad.flatMap((use) =>
      use.node.getSourceFile() === file ? (handOverAt(table.checker, use, others) ?? []) : [],
    );
    this.receivers = handOvers.map(({ use }) => use);
    const all = handOvers.flatMap(({ use, callbacks }) => callbacks.map((each) => ({ use, ...each })));
    const wordsOf = ({ use, name }: (typeof all)[number], isQualified: boolean): string[] => {
      const [label] = (callOf(use.node) as ts.CallExpression).arguments.filter(ts.isStringLiteralLike);
      const owner = holderOf(use) ?? [use.node.getText().split('.').at(-1), label?.text].filter(Boolean).join(' ');
      return !name ? [owner] : isQualified ? [owner, name] : [name];
    };
    for (const each of all) {
      const { use, node, path } = each;
      // Such as `serializers.req`, whose name alone would be taken for a request.
      const isAmbiguous =
        SERVER_PARAMETER.test(each.name ?? '') || all.some((other) => other !== each && other.name === each.name);
      const name = identifierFor(wordsOf(each, isAmbiguous).join('-').replace(/\W+/g, '-'));
      if (this.#sources.some(({ source }) => source.name === name)) continue;
      const call = atLoad.filter(({ label }) => label === use.label).indexOf(use);
      const source: ExprOf<'handed'> = {
        kind: 'handed',
        name,
        mockTarget: -1,
        path: [String(call), ...path],
        items: [],
      };
      this.#sources.push({ source, use });
      const titles = wordsOf(each, isAmbiguous || path.length > 1);
      this.found.push(callbackSubject(table, plan, { node, titles, source }));
    }
  }

  /** Ties each callback to the mock that gets it. The mocks can be worked out only once the subjects are known. */
  bind(mockTargets: MockTarget[]): void {
    for (const { source, use } of this.#sources) {
      source.mockTarget = mockTargets.findIndex(
        ({ module, path, receives }) =>
          receives && module?.specifier === use.module!.specifier && path.join() === use.path.join(),
      );
      const [call, position, ...keys] = source.path;
      const sure = isJavaScript(use.node.getSourceFile().fileName) ? '' : '!';
      const calls = `${mockTargets[source.mockTarget]?.name}.mock.calls`;
      const inner = keys.map((key) => printAccess(key)).join('');
      source.declaration = `const ${source.name} = ${calls}[${call}]${sure}[${position}]${inner};`;
    }
  }
}

function handOverAt(checker: ts.TypeChecker, use: Use, others: FoundSubject[]): HandOver | undefined {
  const call = callOf(use.node)!;
  if (ts.isTaggedTemplateExpression(call) || isStore(use) || isBuiltin(use.module!.specifier)) return undefined;
  if (ts.findAncestor(call, ts.isDecorator)) return undefined;
  const isOwn = (node: ts.Node): boolean => others.some(({ declaration }) => declaration === node);
  const callbacks = callbacksIn(checker, call).filter(
    ({ node }) => !isOwn(node) && node.parameters.some(({ name }) => SERVER_PARAMETER.test(name.getText())),
  );
  // A wrapper such as `memoize(fn)` gives a function by which tests reach `fn` as it is.
  const isWrapper =
    ts.isCallExpression(call) &&
    !ts.isExpressionStatement(call.parent) &&
    callbacks.some(({ path }) => path.join() === '0');
  const holder = holderOf(use);
  const isNeeded =
    holder !== undefined && others.some(({ subject, declaration }) => subject.fn >= 0 && mentions(declaration, holder));
  const isServed = others.some(({ subject }) => subject.drive) && !isKeptFromRouter(call, holder);
  return callbacks.length > 0 && !isWrapper && !isNeeded && !isServed ? { use, callbacks } : undefined;
}

/** In a file with routes, what a router gets as it is must stay real. An uploader is only asked for its middleware. */
function isKeptFromRouter(call: ts.Node, holder: string | undefined): boolean {
  const isTakenWhole = (node: ts.Node): boolean =>
    ts.isIdentifier(node) &&
    node.text === holder &&
    node.parent !== wrapped(call).parent &&
    !isAccess(node.parent) &&
    !ts.isObjectLiteralElement(node.parent);
  const isExported = ts.getCombinedModifierFlags(wrapped(call).parent as ts.Declaration) & ts.ModifierFlags.Export;
  return holder !== undefined && !isExported && !contains(call.getSourceFile(), isTakenWhole);
}

/** The variable that holds the result of a use's call. */
function holderOf({ node }: Use): string | undefined {
  const { parent } = wrapped(callOf(node)!);
  return ts.isVariableDeclaration(parent) && ts.isIdentifier(parent.name) ? parent.name.text : undefined;
}
