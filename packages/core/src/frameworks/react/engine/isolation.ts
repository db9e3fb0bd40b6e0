import { ts } from 'ts-morph';
import { resolveAlias } from '../../../engine/analysis/exports.ts';
import { contains, hasModifier, isFunctionNode } from '../../../shared/syntax/nodes.ts';
import { INTERRUPTS, inertFor, NEXT_NAVIGATION, NEXT_SERVER } from '../../next/engine/imports.ts';
import type { Connections } from './connections.ts';
import { readsContext } from './contexts.ts';
import {
  DATA_PACKAGES,
  HOOK_NAME,
  REACT_REDUX,
  REACT_ROUTER,
  REDUX_TOOLKIT,
  ROUTE_DATA_HOOKS,
  TANSTACK_QUERY,
  TANSTACK_ROUTER,
  TOASTS,
} from './libraries.ts';
import { MemberReader } from './member-use.ts';
import { callOn, elementOf, mentionsIn, packageOf, reachOf, type Mention } from './mentions.ts';

/** `hook` stands for anything that is called at each render, and `hooks` for a call that gives an object of such. */
export type Role = 'hook' | 'hooks' | 'component' | 'function' | 'interrupt' | 'inert';

/** Which imports the tests of one file replace. */
export class Isolation {
  readonly #checker: ts.TypeChecker;
  readonly #connections: Connections;
  readonly #roles = new Map<string, Role>();
  readonly #mocksModules: boolean;

  constructor(checker: ts.TypeChecker, connections: Connections, file: ts.SourceFile, mocksModules: boolean) {
    this.#checker = checker;
    this.#connections = connections;
    this.#mocksModules = mocksModules;
    for (const mention of mocksModules ? mentionsIn(checker, file) : []) {
      const role = mention.from && (mention.from.file ? this.#projectRole(mention) : ownPackageRole(mention));
      if (role) this.#roles.set(keyOf(mention), role);
    }
  }

  roleOf(mention: Mention): Role | undefined {
    if (!mention.from || !this.#mocksModules) return undefined;
    return this.#roles.get(keyOf(mention)) ?? packageRole(mention);
  }

  isConnected({ target }: Mention): boolean {
    return this.#mocksModules && target !== undefined && this.#connections.isConnected(target);
  }

  /** What some code mentions, when nothing behind a mock runs. */
  reachOf(roots: ts.Node[]): Mention[] {
    return reachOf(this.#checker, roots, (mention) => this.roleOf(mention) !== undefined);
  }

  #projectRole(mention: Mention): Role | undefined {
    const { target, name, node } = mention;
    if (!target) return undefined;
    const checker = this.#checker;
    const isConnected = (): boolean => this.#connections.isConnected(target);
    if (elementOf(mention))
      return elementOf(mention)!.tagName === node && (isAsync(target) || isConnected()) ? 'component' : undefined;
    if (HOOK_NAME.test(name) && callOn(mention)) {
      if (isStateSelector(checker, mention)) return undefined;
      return isConnected() || reachOf(checker, [target]).some(readsContext) ? 'hook' : undefined;
    }
    if (this.#isOpaqueSelector(mention) || (isDispatched(mention) && this.#isThunk(mention))) return 'hook';
    const isMethodOwner = ts.isPropertyAccessExpression(node.parent) && callOn({ node: node.parent });
    const [signature] = checker.getTypeAtLocation(isMethodOwner ? node.parent : node).getCallSignatures();
    const result = signature?.getReturnType();
    const isForEffect = Boolean(result && result.flags & ts.TypeFlags.Void);
    const isLoader = isForEffect || result?.getProperty('then') !== undefined;
    // A database's queries are mocked where they are built.
    const isChain = [...new MemberReader(checker).useOf([node]).members.values()].some(({ result }) => !result);
    return isLoader && !isChain && isConnected() ? 'function' : undefined;
  }

  /** It reads state whose form is a library's own, so a test cannot write that state down. */
  #isOpaqueSelector({ name, target }: Mention): boolean {
    return (
      /^select[A-Z]/.test(name) &&
      reachOf(this.#checker, [target!]).some(
        (each) => REDUX_TOOLKIT.test(packageOf(each)) && each.name !== 'createSelector',
      )
    );
  }

  #isThunk({ node }: Mention): boolean {
    const symbol = this.#checker.getSymbolAtLocation(node)!;
    const [creator] = this.#checker.getTypeOfSymbol(resolveAlias(this.#checker, symbol)).getCallSignatures();
    return (creator?.getReturnType().getCallSignatures().length ?? 0) > 0;
  }
}

export function keyOf({ from }: Mention): string {
  return `${from!.file?.fileName ?? from!.specifier} ${from!.exported}`;
}

/** It is React Redux's `useSelector`, or the project's typed alias of it. A real provider answers those. */
export function isStateSelector(checker: ts.TypeChecker, mention: Mention): boolean {
  const isHook = (each: Mention): boolean => REACT_REDUX.test(packageOf(each)) && each.name === 'useSelector';
  const { target } = mention;
  return (
    isHook(mention) ||
    (target !== undefined && !contains(target, isFunctionNode) && mentionsIn(checker, target).some(isHook))
  );
}

function isDispatched(mention: Mention): boolean {
  const outer = callOn(mention)?.parent;
  return outer !== undefined && ts.isCallExpression(outer) && /dispatch$/i.test(outer.expression.getText());
}

function isAsync(declaration: ts.Node): boolean {
  const code = ts.isVariableDeclaration(declaration) ? declaration.initializer : declaration;
  return code !== undefined && isFunctionNode(code) && hasModifier(code, ts.SyntaxKind.AsyncKeyword);
}

/** What cannot work in a test at all, whoever uses it. */
function packageRole(mention: Mention): Role | undefined {
  const [from, { name }] = [packageOf(mention), mention];
  const isHook = HOOK_NAME.test(name);
  if (inertFor(from, mention.from!.exported)) return 'inert';
  if (NEXT_SERVER.test(from)) return 'function';
  if (NEXT_NAVIGATION.test(from)) return Object.hasOwn(INTERRUPTS, name) ? 'interrupt' : isHook ? 'hook' : undefined;
  if (REACT_ROUTER.test(from)) return ROUTE_DATA_HOOKS.test(name) ? 'hook' : undefined;
  if (!TANSTACK_ROUTER.test(from)) return undefined;
  return isHook
    ? 'hook'
    : name === 'getRouteApi'
      ? 'hooks'
      : /^(Outlet|Navigate)$/.test(name)
        ? 'component'
        : undefined;
}

/** What is replaced only where the file itself uses it, since then the calls and replies are its behaviour. */
function ownPackageRole(mention: Mention): Role | undefined {
  const [from, { name }] = [packageOf(mention), mention];
  if (TOASTS.test(from)) return name === 'toast' ? 'function' : undefined;
  if (REACT_ROUTER.test(from) && /^(Navigate|Redirect)$/.test(name)) return 'component';
  const isMocked =
    (REACT_ROUTER.test(from) && /^use(Navigate|Params|History)$/.test(name)) ||
    (REACT_REDUX.test(from) && name === 'useDispatch') ||
    (TANSTACK_QUERY.test(from) && name === 'useQueryClient') ||
    (from === 'react-hook-form' && /^useForm(Context|State)$/.test(name)) ||
    (DATA_PACKAGES.test(from) && HOOK_NAME.test(name) && !/^(jotai|recoil|valtio|zustand)/.test(from));
  return isMocked && callOn(mention) ? 'hook' : undefined;
}
