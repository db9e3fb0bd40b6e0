import { ts } from 'ts-morph';
import { constant, oneOf, optional } from '../../../engine/analysis/scenario-shapes.ts';
import type { ShapeTable } from '../../../engine/analysis/shapes.ts';
import type { Field, ShapeId } from '../../../shared/field.ts';
import { hasPeer, isInstalled } from '../../../shared/manifest.ts';
import { walk } from '../../../shared/syntax/nodes.ts';
import { stateReadBy } from '../../stores/engine/state.ts';
import { isStateSelector, type Isolation } from './isolation.ts';
import { HOOK_NAME, REACT_REDUX, REACT_ROUTER, TANSTACK_QUERY, TANSTACK_ROUTER } from './libraries.ts';
import { callOn, packageOf, type Mention } from './mentions.ts';
import { exportOf, ROUTER, STORE, type Wrapper } from './wrapper.ts';

const QUERY_PACKAGE = '@tanstack/react-query';
const MAX_URLS = 12;
const NEEDS_ROUTER = /^(use[A-Z]\w*|(Nav)?Link|Navigate|Redirect|Outlet|Routes|Switch|Form)$/;

/** The providers of routers, query caches and stores that `reach` needs and does not render, outermost first. */
export function libraryWrappers(
  table: ShapeTable,
  isolation: Isolation,
  reach: Mention[],
  file: ts.SourceFile,
): Wrapper[] {
  const real = reach.filter((each) => !isolation.roleOf(each));
  const needs = (library: RegExp, user: RegExp, provider: RegExp): string | undefined => {
    const own = real.filter((each) => library.test(packageOf(each)));
    return own.some(({ name }) => provider.test(name))
      ? undefined
      : own.find(({ name }) => user.test(name))?.from!.specifier;
  };
  const made = (name: string, code: string, from: string, imports: string[], ...inputs: Field[]): Field => {
    const items = [
      ...imports.map((each) => ({ name: each, shape: table.add({ kind: 'constant', value: exportOf(from, each) }) })),
      ...inputs,
    ];
    const run = `(${items.map((_, at) => `$${at}`).join(', ')}) => ${code}`;
    return { name, shape: table.add({ kind: 'snippet', run, print: code, items }) };
  };
  const wrappers: Wrapper[] = [];

  if (needs(REACT_REDUX, /^(use[A-Z]|connect$)/, /^Provider$/)) {
    const state = { name: 'state', shape: stateShape(table, isolation, real) };
    const store = isInstalled('@reduxjs/toolkit', file.fileName)
      ? made('store', '$0({ reducer: () => ($1) })', '@reduxjs/toolkit', ['configureStore'], state)
      : made('store', '$0(() => ($1))', 'redux', ['createStore'], state);
    wrappers.push({ name: STORE, type: exportOf('react-redux', 'Provider'), props: [store] });
  }
  const query =
    needs(TANSTACK_QUERY, HOOK_NAME, /^QueryClientProvider$/) ??
    (queriesThroughPackage(real, file) ? QUERY_PACKAGE : undefined);
  if (query) {
    const client = made('client', 'new $0({ defaultOptions: { queries: { retry: false } } })', query, ['QueryClient']);
    wrappers.push({ name: 'QueryClientProvider', type: exportOf(query, 'QueryClientProvider'), props: [client] });
  }
  const router = needs(REACT_ROUTER, NEEDS_ROUTER, /Router(Provider)?$/);
  if (router) {
    const urls = urlsIn(file).map((url) => constant(table, url));
    const entries = (): Field => made('initialEntries', '[$0]', router, [], { name: 'url', shape: oneOf(table, urls) });
    const props = urls.length > 0 ? [optional('initialEntries', entries().shape)] : [];
    wrappers.push({ name: ROUTER, type: exportOf(router, 'MemoryRouter'), props });
  }
  const tanstack = needs(TANSTACK_ROUTER, /^Link$/, /^RouterProvider$/);
  if (tanstack) {
    const code = '$0({ routeTree: $1(), history: $2() })';
    const props = [made('router', code, tanstack, ['createRouter', 'createRootRoute', 'createMemoryHistory'])];
    wrappers.push({ name: ROUTER, type: exportOf(tanstack, 'RouterContextProvider'), props });
  }
  return wrappers;
}

/** A hook may come from a package that is built on TanStack Query, and nothing renders a provider for it. */
function queriesThroughPackage(reach: Mention[], file: ts.SourceFile): boolean {
  return (
    reach.some(({ name }) => HOOK_NAME.test(name)) &&
    !reach.some(({ name }) => name === 'QueryClientProvider') &&
    isInstalled(QUERY_PACKAGE, file.fileName) &&
    [...new Set(reach.map(packageOf))].some((name) => name && hasPeer(name, QUERY_PACKAGE, file.fileName))
  );
}

/** The parts of the store's state that selectors read. */
function stateShape(table: ShapeTable, isolation: Isolation, real: Mention[]): ShapeId {
  const { checker } = table;
  const selectors = real
    .filter((each) => isStateSelector(checker, each))
    .flatMap((each) => callOn(each)?.arguments.slice(0, 1) ?? []);
  const behind = isolation
    .reachOf(selectors)
    .flatMap((each) => (each.target && !isolation.roleOf(each) ? [each.target] : []));
  return stateReadBy(table, selectors, behind);
}

/** Addresses that the file may tell apart: its own paths and routes, and the query parameters that it reads. */
function urlsIn(file: ts.SourceFile): string[] {
  if (!/\b(use(SearchParams|Location|Match)|NavLink|Routes)\b/.test(file.text)) return [];
  const urls = new Set<string>();
  walk(file, (node) => {
    if (!ts.isStringLiteralLike(node)) return;
    const isKey = ts.isCallExpression(node.parent) && /params\.(get|has)$/i.test(node.parent.expression.getText());
    const value = /redirect|return|next|from/i.test(node.text)
      ? '/account'
      : /page|limit|size|id$/i.test(node.text)
        ? '2'
        : 'books';
    if (isKey) urls.add(`/?${node.text}=${value}`);
    else if (/^\/[\w/:-]+$/.test(node.text)) urls.add(node.text.replace(/:\w+/g, '7'));
  });
  return [...(urls.size > 0 ? urls : ['/account'])].slice(0, MAX_URLS);
}
