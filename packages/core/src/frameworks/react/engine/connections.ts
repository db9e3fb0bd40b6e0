import { ts } from 'ts-morph';
import { isKnownEffect, usesIn } from '../../../engine/boundary/uses.ts';
import { contains, rootOf, unwrap, walk } from '../../../shared/syntax/nodes.ts';
import { NEXT_SERVER } from '../../next/engine/imports.ts';
import { hasDefault, providerOf, providesContext, readsContext } from './contexts.ts';
import { DATA_PACKAGES, HOOK_NAME, REACT_REDUX, TANSTACK_QUERY, TOASTS } from './libraries.ts';
import { mentionsIn, packageOf, reachOf, topLevelOf, type Mention } from './mentions.ts';

const PLATFORM = /\/node_modules\/(typescript|@types\/(node|react))\//;
const CONNECTING = /^(await )?[\w.]+\.((connect|listen)\(|on\(['"](connect(ion)?|message)['"])/;

/** Which of the project's declarations depend on a server or a store, so that a test of their users replaces them. */
export class Connections {
  readonly #checker: ts.TypeChecker;
  readonly #connected = new Map<ts.Node, boolean>();
  readonly #outgoing = new Map<ts.Node, boolean>();

  constructor(checker: ts.TypeChecker) {
    this.#checker = checker;
  }

  isConnected(code: ts.Node): boolean {
    if (this.#connected.has(code)) return this.#connected.get(code)!;
    // A provider may render what reads it.
    this.#connected.set(code, false);
    const reach = reachOf(this.#checker, [code]);
    const provided = new Set(reach.filter(providesContext).map(({ target }) => target));
    const isConnected =
      this.#goesOut(code) ||
      reach.some(
        (mention) =>
          isDataSource(mention) ||
          (mention.target !== undefined && this.#goesOut(mention.target)) ||
          (readsContext(mention) && !provided.has(mention.target) && !this.#canBeProvided(mention)),
      );
    this.#connected.set(code, isConnected);
    return isConnected;
  }

  #canBeProvided(context: Mention): boolean {
    const provider = providerOf(this.#checker, context);
    return provider ? !this.isConnected(topLevelOf(provider.symbol)!) : hasDefault(context);
  }

  /** It is a server action, has one of the platform's effects, is in a file that connects, or waits for a package. */
  #goesOut(code: ts.Node): boolean {
    if (!this.#outgoing.has(code)) {
      const file = code.getSourceFile();
      const hasEffect = usesIn(file).some(
        (use) => isKnownEffect(use) && ts.findAncestor(use.node, (each) => each === code),
      );
      const isAction = /^['"]use server/.test(file.statements[0]!.getText());
      this.#outgoing.set(code, hasEffect || isAction || connectsOnImport(file) || this.#waitsForPackage(code));
    }
    return this.#outgoing.get(code)!;
  }

  #waitsForPackage(code: ts.Node): boolean {
    const shared = new Set<ts.Node>();
    for (const { node } of mentionsIn(this.#checker, code)) walk(node, (part) => void shared.add(part));
    return contains(code, (node) => {
      const isWaited = ts.isAwaitExpression(node) || ts.isReturnStatement(node);
      const value = isWaited
        ? node.expression
        : ts.isArrowFunction(node) && !ts.isBlock(node.body)
          ? node.body
          : undefined;
      const call = value && unwrap(value);
      if (!call || !ts.isCallExpression(call) || !shared.has(startOf(call))) return false;
      const home = this.#checker.getResolvedSignature(call)?.declaration?.getSourceFile().fileName ?? '';
      const isOfPackage = home.includes('/node_modules/') && !PLATFORM.test(home);
      return isOfPackage && this.#checker.getTypeAtLocation(call).getProperty('then') !== undefined;
    });
  }
}

/** Such as a socket's module, with `socket.on('connect', …)` at its top level. */
function connectsOnImport(file: ts.SourceFile): boolean {
  return file.statements.some((each) => ts.isExpressionStatement(each) && CONNECTING.test(each.getText()));
}

function isDataSource(mention: Mention): boolean {
  const from = packageOf(mention);
  if (TOASTS.test(from)) return mention.name === 'toast';
  if (TANSTACK_QUERY.test(from)) return HOOK_NAME.test(mention.name);
  return DATA_PACKAGES.test(from) || REACT_REDUX.test(from) || NEXT_SERVER.test(from) || /^(axios|ky)$/.test(from);
}

/** The name that a chain of calls and accesses starts at. */
function startOf(chain: ts.Expression): ts.Expression {
  const root = rootOf(chain);
  return ts.isCallExpression(root) ? startOf(root.expression) : root;
}
