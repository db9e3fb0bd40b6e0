import { isAbsolute } from 'node:path';
import { ts } from 'ts-morph';
import { PROMISIFIED } from '../../shared/facts.ts';
import type { MockHelper } from '../../shared/print/mock-helpers.ts';
import {
  accessedKey,
  isAccess,
  isAssignment,
  isFunctionNode,
  operatorOf,
  walk,
  wrapped,
} from '../../shared/syntax/nodes.ts';
import { resolveAlias } from '../analysis/exports.ts';
import { isStore } from './known-packages.ts';
import { endsOfQuery, referencesTo, transactionAt } from './queries.ts';
import type { Use } from './uses.ts';

const MAX_PATH = 8;
const MOUNTING = /^\w*(app|router?|server)\b[^]*\.(use|all|get|post|put|patch|delete|options)$/i;

/** Where a use ends: at a function that is called, or at a value that is read. */
export interface Leaf {
  use: Use;
  /** As a mock target's. */
  path: string[];
  node: ts.Node;
  /** The callees on the way to it, itself included. */
  callees: ts.Node[];
  /** What must stand between the code and the mock. */
  wrapper?: MockHelper;
  /** Code to put in its place, instead of a mock. */
  standIn?: string;
}

export type Call = ts.CallExpression | ts.NewExpression | ts.TaggedTemplateExpression;

export function callOf(callee: ts.Node): Call | undefined {
  const { parent } = callee;
  if (ts.isTaggedTemplateExpression(parent)) return parent.tag === callee ? parent : undefined;
  return (ts.isCallExpression(parent) || ts.isNewExpression(parent)) && parent.expression === callee
    ? parent
    : undefined;
}

export function isInFunction(node: ts.Node): boolean {
  return ts.findAncestor(node.parent, isFunctionNode) !== undefined;
}

/** Follows what the project takes from a module, through the clients that it makes, to the methods called on them. */
export class Flow {
  readonly #checker: ts.TypeChecker;
  readonly #files: ts.SourceFile[];
  #references: Map<ts.Node, ts.Node[]> | undefined;

  constructor(checker: ts.TypeChecker, files: ts.SourceFile[]) {
    this.#checker = checker;
    this.#files = files;
  }

  leavesOf(use: Use): Leaf[] {
    return use.module
      ? this.#follow(use, use.node, use.path, [])
      : [{ use, path: use.path, node: use.node, callees: [] }];
  }

  /** Where the object that a call makes is used as a whole. */
  handOversOf(call: Call): ts.Node[] {
    return this.#isData(call) ? [] : this.#destinationsOf(call).filter(({ parent }) => !isAccess(parent));
  }

  /** Whether what a call makes is handed to a router, as in `app.use(compression())`. */
  isMounted(call: Call | undefined): boolean {
    if (!call || ts.isNewExpression(call)) return false;
    return this.handOversOf(call).some(
      ({ parent }) => ts.isCallExpression(parent) && MOUNTING.test(parent.expression.getText()),
    );
  }

  /** Whether the code waits for what a call gives, or could. */
  isAsync(call: ts.Node): boolean {
    const { parent } = wrapped(call);
    if (ts.isAwaitExpression(parent) || accessedKey(parent) === 'then') return true;
    return this.#checker.getTypeAtLocation(call).getProperty('then') !== undefined || this.startsQuery(call);
  }

  startsQuery(call: ts.Node): boolean {
    return ts.isCallExpression(call) && endsOfQuery(this.#checker, call) !== undefined;
  }

  #follow(use: Use, reference: ts.Node, path: string[], before: ts.Node[]): Leaf[] {
    const node = wrapped(reference);
    const { parent } = node;
    const key = isAccess(parent) && parent.expression === node ? accessedKey(parent) : undefined;
    if (key !== undefined && !/^(bind|call|apply)$/.test(key)) return this.#follow(use, parent, [...path, key], before);
    if (ts.isCallExpression(parent) && /\bpromisify$/.test(parent.expression.getText()))
      return this.#destinationsOf(parent).map((each) => ({
        use,
        path: [...path, PROMISIFIED],
        node: each,
        callees: [...before, each],
      }));
    const call = callOf(node);
    const callees = call ? [...before, node] : before;
    if (call && this.startsQuery(call)) return [{ use, path, node, callees, wrapper: 'mockQuery' }];
    const transaction = transactionAt(node);
    if (transaction) {
      const name = transaction.work?.parameters[0]?.name;
      const clients = name && ts.isIdentifier(name) ? referencesTo(name) : [];
      return [
        { use, path, node, callees, standIn: 'mockTransaction' satisfies MockHelper },
        ...clients.flatMap((client) => this.#follow(use, client, path.slice(0, -1), before)),
      ];
    }
    const members = call && path.length < MAX_PATH && !this.#isData(call) ? this.#usesOfClient(use, call) : [];
    const made = [...path, call && ts.isNewExpression(call) ? 'new' : '()'];
    const leaves = members.flatMap((member) => this.#follow(use, member, made, callees));
    const inner = leaves.filter((leaf) => leaf.callees.length > callees.length);
    const mustWait = call && this.#opensStore(use, call);
    const isClient = inner.some((leaf) => !mustWait || (callOf(leaf.node) && this.isAsync(callOf(leaf.node)!)));
    return isClient ? leaves : [{ use, path, node, callees }];
  }

  #isData(call: Call): boolean {
    const own = this.#checker.getTypeAtLocation(call);
    const type = this.#checker.getAwaitedType(own) ?? own;
    return (
      type.symbol?.name === 'Buffer' ||
      this.#checker.isArrayType(type) ||
      (type.flags & (ts.TypeFlags.StringLike | ts.TypeFlags.NumberLike)) !== 0
    );
  }

  /** A call that may give a function its own database client or repository, whose queries a test must see. */
  #opensStore(use: Use, call: Call): boolean {
    const { parent } = wrapped(call);
    return (
      ts.isCallExpression(call) &&
      isInFunction(call) &&
      (isStore(use) || isAbsolute(use.module!.specifier)) &&
      (ts.isVariableDeclaration(parent) || isAccess(parent)) &&
      !this.isAsync(call)
    );
  }

  /** A test gives a function's own calls their replies, members and all. What outlasts a call cannot have those. */
  #usesOfClient(use: Use, call: Call): ts.Node[] {
    const isNew = ts.isNewExpression(call);
    const isLocal = isInFunction(call) && !isNew && !this.#opensStore(use, call);
    const isUsed = (node: ts.Node): boolean =>
      isAccess(node.parent) ? node.parent.expression === node : !isNew && callOf(node) !== undefined;
    return this.#destinationsOf(call, isLocal).filter(isUsed);
  }

  /** The expressions that `value` reaches. With `isLocal`, only once it has been stored outside its function. */
  #destinationsOf(value: ts.Node, isLocal = false, seen = new Set<ts.Node>()): ts.Node[] {
    const node = wrapped(value);
    if (seen.has(node)) return [];
    seen.add(node);
    const { parent } = node;
    const onward = (nodes: ts.Node[], stillLocal = false): ts.Node[] =>
      nodes.flatMap((each) => this.#destinationsOf(each, stillLocal, seen));
    const isChoice = /^(\|\||\?\?)$/.test(operatorOf(parent) ?? '');
    if (isChoice || ts.isAwaitExpression(parent) || (ts.isConditionalExpression(parent) && parent.condition !== node))
      return onward([parent], isLocal);
    if (isAssignment(parent) && parent.right === node) {
      const holder = this.#declarationOf(isAccess(parent.left) ? lastNameOf(parent.left) : parent.left);
      const outlives = holder !== undefined && !(ts.isVariableDeclaration(holder) && isInFunction(holder));
      return [...onward(this.#referencesTo(holder), isLocal && !outlives), ...onward([parent], isLocal)];
    }
    if (ts.isReturnStatement(parent) || (ts.isArrowFunction(parent) && parent.body === node)) {
      const owner = ts.findAncestor(parent, isFunctionNode);
      const holder = owner && ts.isVariableDeclaration(owner.parent) ? owner.parent : owner;
      const calls = this.#referencesTo(holder).flatMap((each) => callOf(wrapped(each)) ?? []);
      return onward(calls.filter((each) => !isLocal || !isInFunction(each)));
    }
    const isHeld =
      ts.isVariableDeclaration(parent) ||
      ts.isPropertyDeclaration(parent) ||
      ts.isPropertyAssignment(parent) ||
      ts.isShorthandPropertyAssignment(parent) ||
      ts.isExportAssignment(parent);
    const held = isHeld ? onward(this.#referencesTo(parent), isLocal) : [];
    return isLocal ? held : [node, ...held];
  }

  #declarationOf(name: ts.Node): ts.Node | undefined {
    const symbol = ts.isShorthandPropertyAssignment(name.parent)
      ? this.#checker.getShorthandAssignmentValueSymbol(name.parent)
      : this.#checker.getSymbolAtLocation(name);
    return symbol && resolveAlias(this.#checker, symbol).valueDeclaration;
  }

  #referencesTo(declaration: ts.Node | undefined): ts.Node[] {
    if (!declaration) return [];
    if (!this.#references) {
      const references = (this.#references = new Map<ts.Node, ts.Node[]>());
      for (const file of this.#files) {
        walk(file, (node) => {
          if (ts.isTypeNode(node) || ts.isImportDeclaration(node)) return false;
          // To the compiler, the `module` of `module.exports = app` stands for that app too.
          if (ts.isIdentifier(node) && node.text === 'module' && accessedKey(node.parent) === 'exports') return false;
          const isMember =
            ts.isMemberName(node) && ts.isPropertyAccessExpression(node.parent) && node.parent.name === node;
          const isDeclared = (node.parent as ts.NamedDeclaration | undefined)?.name === node;
          if (!ts.isMemberName(node) || (isDeclared && !isMember && !ts.isShorthandPropertyAssignment(node.parent)))
            return true;
          const target = this.#declarationOf(node);
          if (target)
            (references.get(target) ?? references.set(target, []).get(target)!).push(isMember ? node.parent : node);
          return true;
        });
      }
    }
    return this.#references.get(declaration) ?? [];
  }
}

function lastNameOf(access: ts.PropertyAccessExpression | ts.ElementAccessExpression): ts.Node {
  return ts.isPropertyAccessExpression(access) ? access.name : access.argumentExpression;
}
