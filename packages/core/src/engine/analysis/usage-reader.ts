import { ts } from 'ts-morph';
import { isJavaScript } from '../../shared/paths.ts';
import {
  accessedKey,
  functionName,
  isAccess,
  isAssignment,
  isFunctionNode,
  operatorOf,
  walk,
  wrapped,
} from '../../shared/syntax/nodes.ts';
import { endsOfQuery, transactionAt } from '../boundary/queries.ts';
import { isFromLibrary } from './exports.ts';
import { demandOn, entriesOf, isRow, ownFieldsOf, selectedIn, type Demand } from './rows.ts';
import { isService } from './services.ts';

const MAX_HOPS = 3;
/** A row passes through variables and mappers before its fields are read. */
const MAX_HOPS_OF_REPLY = 6;
const LOOKUP = /^get(OrThrow|\w*Input)?$/;
const TEXT_MEMBERS =
  /^(char(Code)?At|codePointAt|trim\w*|to(Locale)?(Lower|Upper)Case|split|replace(All)?|match(All)?|(starts|ends)With|substr(ing)?|pad\w+|normalize|localeCompare)$/;
const LIST_MEMBERS =
  /^(map|filter|reduce(Right)?|forEach|push|pop|shift|unshift|join|sort|some|every|find(Index)?|flat(Map)?|reverse|splice)$/;
const SEQUENCE_MEMBERS = /^(length|slice|indexOf|lastIndexOf|includes|concat|at)$/;
const UNIVERSAL_MEMBERS = /^(toString|valueOf|constructor|hasOwnProperty|call|apply|bind|prototype|__proto__)$/;

type Kind = 'number' | 'string' | 'boolean' | 'list' | 'function';

/** What code does with a value. */
export interface ValueUsage {
  kinds: Set<Kind>;
  members: Map<string, ValueUsage>;
  item?: ValueUsage;
  result?: ValueUsage;
  arity: number;
  instanceOf: ts.Type[];
  /** Its declared type, if that is enough to build it: a primitive, or one of the project's own. */
  declared?: ts.Type;
  /** If it is parsed as JSON, the usage of the parsed value. */
  json?: ValueUsage;
  isAwaited?: boolean;
  /** Some code uses the value. If false, it is the result of calls that are made only for their effect. */
  isTaken?: boolean;
  /** Its type excludes `undefined`. Absent if no use of it has a type. */
  isSure?: boolean;
  returnsThis?: boolean;
  /** What the conditions on it ask for. */
  demands?: Set<Demand>;
  /** It is a function that starts a query, and `result` is that of the whole chain. */
  startsQuery?: boolean;
  isTransaction?: boolean;
  /** If it is a class, the usage of its instances. */
  instance?: ValueUsage;
  /** If it is a function that looks up constant keys, the usage of each result. Null once a call has another key. */
  byKey?: Map<string, ValueUsage> | null;
  /** It is a list whose first element is taken, as in `const [row] = rows`. */
  isFirstTaken?: boolean;
  /** If it is an observable that a mock gives, the type of its values. */
  emitted?: ts.Type;
  /** It is supplied by an application, and the code branches on whether it is. */
  mayBeLeftOut?: boolean;
  /** It is text that the code reads a number from. */
  isNumeric?: boolean;
  /** Only a list has some member that is used. */
  isSurelyList?: boolean;
}

export const blank = (): ValueUsage => ({ kinds: new Set(), members: new Map(), arity: 0, instanceOf: [] });

/** Follows a value through the code, and notes what is done with it. */
export class UsageReader {
  readonly #checker: ts.TypeChecker;

  readonly #followsReturns: boolean;
  readonly #ignored: ts.Node[];
  /** The value that is being followed comes from a mock. */
  #isInReply = false;

  /**
   * `followsReturns`: also read what callers in the same file do with the value, once it is returned to them.
   * `ignored`: functions that will not run.
   */
  constructor(checker: ts.TypeChecker, { followsReturns = false, ignored = [] as ts.Node[] } = {}) {
    this.#checker = checker;
    this.#followsReturns = followsReturns;
    this.#ignored = ignored;
  }

  /** As `follow`, for a value that a framework supplies, which gets the patience that a reply does. */
  followSupplied(name: ts.BindingName, usage: ValueUsage): void {
    this.follow(name, usage, MAX_HOPS - MAX_HOPS_OF_REPLY);
  }

  readSupplied(reference: ts.Node, usage: ValueUsage): void {
    this.#isInReply = true;
    this.read(reference, usage, MAX_HOPS - MAX_HOPS_OF_REPLY);
    this.#isInReply = false;
  }

  follow(name: ts.BindingName, usage: ValueUsage, hops: number): void {
    if (hops > MAX_HOPS) return;
    if (!ts.isIdentifier(name)) {
      for (const element of name.elements) {
        if (!ts.isBindingElement(element)) continue;
        if (element.dotDotDotToken) {
          if (this.#isInReply) this.follow(element.name, usage, hops);
          continue;
        }
        if (ts.isArrayBindingPattern(name)) usage.kinds.add('list');
        if (ts.isArrayBindingPattern(name) && name.elements.length === 1) usage.isFirstTaken = true;
        const part = ts.isArrayBindingPattern(name)
          ? (usage.item ??= blank())
          : memberOf(usage, (element.propertyName ?? element.name).getText());
        if (element.initializer) this.#sameAs(element.initializer, part);
        this.follow(element.name, part, hops);
      }
      return;
    }
    if (ts.isParameterPropertyDeclaration(name.parent, name.parent.parent))
      this.#followMember(name, name.text, usage, hops);
    walk(ts.findAncestor(name, isFunctionNode) ?? name.getSourceFile(), (node) => {
      if (!node.parent) return;
      const isName =
        (node.parent as ts.NamedDeclaration).name === node && !ts.isShorthandPropertyAssignment(node.parent);
      if (node !== name && ts.isIdentifier(node) && node.text === name.text && !isName) this.read(node, usage, hops);
    });
  }

  #followMember(from: ts.Node, key: string, usage: ValueUsage, hops: number): void {
    const owner = hops < MAX_HOPS ? ts.findAncestor(from, ts.isClassLike) : undefined;
    if (!owner) return;
    walk(owner, (node) => {
      if (isAccess(node) && node.expression.kind === ts.SyntaxKind.ThisKeyword && accessedKey(node) === key)
        this.read(node, usage, hops + 1);
    });
  }

  #noteType(node: ts.Node, usage: ValueUsage): void {
    const lists = new Set<ts.Type>();
    const isTelling = (type: ts.Type | undefined): type is ts.Type => {
      if (
        !type ||
        type.flags & (ts.TypeFlags.Any | ts.TypeFlags.Unknown | ts.TypeFlags.Instantiable | ts.TypeFlags.NonPrimitive)
      )
        return false;
      if (isService(this.#checker, type)) return false;
      if (this.#isInReply && isRow(this.#checker, type)) return true;
      if (type.isUnionOrIntersection()) return type.types.every(isTelling);
      if (this.#checker.isArrayType(type)) {
        // A list may hold its own type, as JSON does.
        if (lists.has(type)) return true;
        lists.add(type);
        const verdict = isTelling(type.getNumberIndexType());
        lists.delete(type);
        return verdict;
      }
      return (
        !(type.flags & ts.TypeFlags.Object) || (!isFromLibrary(type.symbol) && type.getCallSignatures().length === 0)
      );
    };
    const own = this.#checker.getTypeAtLocation(node);
    // A pattern gives what it takes apart a type of its own, which knows nothing of the rest.
    const holder = ts.isAwaitExpression(node.parent) ? node.parent.parent : node.parent;
    const isTakenApart = ts.isVariableDeclaration(holder) && !holder.type;
    const expected =
      !isTakenApart && (this.#checker.getAwaitedType(own) ?? own).flags & ts.TypeFlags.Any && ts.isExpression(node)
        ? this.#checker.getContextualType(node)
        : undefined;
    usage.declared ??= [own, expected].map((type) => type && this.#checker.getAwaitedType(type)).find(isTelling);
    if (
      this.#isInReply &&
      own.symbol?.name === 'Observable' &&
      /\/rxjs\//.test(own.symbol.declarations![0]!.getSourceFile().fileName)
    )
      usage.emitted ??= this.#checker.getTypeArguments(own as ts.TypeReference)[0];
    if (this.#isInReply && !usage.declared && !usage.demands) {
      const awaited = this.#checker.getAwaitedType(own) ?? own;
      const isList = this.#checker.isArrayType(awaited);
      if (isList) usage.kinds.add('list');
      usage.isSurelyList ||= isList;
      const row = isList ? awaited.getNumberIndexType()! : awaited;
      for (const [key, declared] of isService(this.#checker, row) ? [] : ownFieldsOf(this.#checker, row))
        memberOf(isList ? (usage.item ??= blank()) : usage, key).declared ??= declared;
    }
    // A query can be awaited, but one that is refined further must have those methods at once.
    const isRefined = isAccess(node.parent) && !/^(then|catch|finally)$/.test(accessedKey(node.parent) ?? '');
    usage.isAwaited ||= own.getProperty('then') !== undefined && !isRefined;
    const isOpen = own.flags & (ts.TypeFlags.Any | ts.TypeFlags.Unknown);
    const mayBeAbsent = (own.isUnion() ? own.types : [own]).some(({ flags }) => flags & ts.TypeFlags.Undefined);
    usage.isSure = (usage.isSure ?? true) && !isOpen && !mayBeAbsent && !isJavaScript(node.getSourceFile().fileName);
  }

  read(reference: ts.Node, usage: ValueUsage, hops: number): void {
    if (this.#ignored.length > 0 && ts.findAncestor(reference, (each) => this.#ignored.includes(each))) return;
    const node = wrapped(reference);
    const { parent } = node;
    const operator = operatorOf(parent) ?? '';
    this.#noteType(node, usage);
    usage.isAwaited ||= ts.isAwaitExpression(parent);
    const demand = demandOn(node);
    if (demand) (usage.demands ??= new Set()).add(demand);
    usage.isTaken ||= !ts.isAwaitExpression(parent) && !ts.isExpressionStatement(parent);
    if (operator === '=' && isAssignment(parent) && parent.right === node && isAccess(parent.left)) {
      if (parent.left.expression.kind === ts.SyntaxKind.ThisKeyword)
        this.#followMember(node, accessedKey(parent.left) ?? '', usage, hops);
    }
    if (isAccess(parent) && parent.expression === node) this.#access(parent, usage, hops);
    else if (ts.isCallExpression(parent) && parent.expression === node) {
      usage.kinds.add('function');
      usage.arity = Math.max(usage.arity, parent.arguments.length);
      this.#call(parent, usage, hops);
    } else if (ts.isNewExpression(parent) && parent.expression === node)
      this.#reply(parent, (usage.instance ??= blank()), hops);
    else if (ts.isArrayLiteralExpression(parent)) this.#amongAwaited(parent, node, usage, hops);
    else if (ts.isTaggedTemplateExpression(parent)) {
      usage.kinds.add('function');
      this.read(parent, (usage.result ??= blank()), hops);
    } else if (ts.isCallExpression(parent) || ts.isNewExpression(parent)) this.#argument(parent, node, usage, hops);
    else if (ts.isAwaitExpression(parent) || /^(\|\||\?\?)$/.test(operator)) {
      if (ts.isBinaryExpression(parent) && parent.left === node) this.#sameAs(parent.right, usage);
      this.read(parent, usage, hops);
    } else if (ts.isVariableDeclaration(parent) && parent.initializer === node)
      this.follow(parent.name, usage, hops + 1);
    else if (this.#isInReply && isAssignment(parent) && parent.right === node && ts.isIdentifier(parent.left))
      this.follow(parent.left, usage, hops + 1);
    else if (ts.isForOfStatement(parent) && ts.isVariableDeclarationList(parent.initializer)) {
      usage.kinds.add('list');
      this.follow(parent.initializer.declarations[0]!.name, (usage.item ??= blank()), hops);
    } else if (ts.isReturnStatement(parent) || ts.isArrowFunction(parent)) this.#returned(parent, usage, hops);
    else if (ts.isSpreadAssignment(parent) && !this.#isInReply) this.#spread(parent.parent, usage, hops);
    else if (ts.isSpreadElement(parent)) usage.kinds.add('list');
    else if (ts.isTypeOfExpression(parent)) this.#typeTest(parent, usage);
    else if (ts.isTemplateSpan(parent)) usage.kinds.add('string');
    else if (ts.isJsxExpression(parent)) usage.kinds.add(kindInJsx(parent));
    else if (/^([-*/%<>&|^~]|\*\*|[<>]=|<<|>>>?|\+\+|--|[-*/]=)$/.test(operator)) usage.kinds.add('number');
    else if (ts.isBinaryExpression(parent)) this.#binary(parent, node, usage);
    else if (ts.isSwitchStatement(parent))
      for (const clause of parent.caseBlock.clauses)
        if (ts.isCaseClause(clause)) this.#sameAs(clause.expression, usage);
  }

  #call(call: ts.CallExpression, usage: ValueUsage, hops: number): void {
    const result = (usage.result ??= blank());
    const ends = endsOfQuery(this.#checker, call);
    if (ends) usage.startsQuery = result.isAwaited = true;
    for (const end of ends ?? [call]) this.#reply(end, result, hops);
    for (const column of selectedIn(call)) memberOf(result.isSurelyList ? (result.item ??= blank()) : result, column);

    const [key] = call.arguments;
    const name = accessedKey(call.expression) ?? call.expression.getText();
    if (ends && name === 'find') result.kinds.add('list');
    if (!key || !ts.isStringLiteralLike(key) || !LOOKUP.test(name) || result.isAwaited) usage.byKey = null;
    else if (usage.byKey !== null) {
      const byKey = (usage.byKey ??= new Map<string, ValueUsage>());
      this.#reply(call, byKey.get(key.text) ?? byKey.set(key.text, blank()).get(key.text)!, hops);
    }
  }

  /** Reads the usage of what a call gives, which may be followed further than an argument. */
  #reply(call: ts.Node, usage: ValueUsage, hops: number): void {
    const wasInReply = this.#isInReply;
    this.#isInReply ||=
      this.#followsReturns || ts.isPropertyAccessExpression((call as ts.CallExpression).expression ?? call);
    this.read(call, usage, this.#isInReply && !wasInReply ? MAX_HOPS - MAX_HOPS_OF_REPLY : hops);
    this.#isInReply = wasInReply;
  }

  /** An object that is spread into an argument has what the function reads, but for the keys beside it. */
  #spread(literal: ts.ObjectLiteralExpression, usage: ValueUsage, hops: number): void {
    if (!ts.isCallExpression(literal.parent)) return;
    const whole = blank();
    this.#argument(literal.parent, literal, whole, hops);
    for (const [key, member] of whole.members)
      if (!usage.members.has(key) && !entriesOf(literal).has(key)) usage.members.set(key, member);
  }

  /** As in `const [a, b] = await Promise.all([...])`. */
  #amongAwaited(list: ts.ArrayLiteralExpression, node: ts.Node, usage: ValueUsage, hops: number): void {
    const call = list.parent;
    if (!ts.isCallExpression(call) || !/^(all|\$transaction)$/.test(accessedKey(call.expression) ?? '')) return;
    usage.isAwaited = true;
    const holder = call.parent.parent;
    const names = ts.isVariableDeclaration(holder) && ts.isArrayBindingPattern(holder.name) ? holder.name : undefined;
    const element = names?.elements[list.elements.indexOf(node as ts.Expression)];
    if (element && ts.isBindingElement(element)) this.follow(element.name, usage, hops + 1);
  }

  #returned(from: ts.Node, usage: ValueUsage, hops: number): void {
    const call = ts.findAncestor(from, isFunctionNode)?.parent;
    if (call && ts.isCallExpression(call) && transactionAt(call.expression)) return this.read(call, usage, hops);
    const owner = this.#followsReturns && hops < MAX_HOPS ? ts.findAncestor(from, isFunctionNode) : undefined;
    const name = owner && functionName(owner);
    if (!name) return;
    walk(from.getSourceFile(), (node) => {
      if (ts.isCallExpression(node) && (accessedKey(node.expression) ?? node.expression.getText()) === name)
        this.read(node, usage, hops + 1);
    });
  }

  #access(access: ts.PropertyAccessExpression | ts.ElementAccessExpression, usage: ValueUsage, hops: number): void {
    const key = accessedKey(access);
    const call = ts.isCallExpression(access.parent) && access.parent.expression === access ? access.parent : undefined;
    const [callback] = call?.arguments ?? [];
    const owner = this.#checker.getTypeAtLocation(access.expression);
    const transaction = transactionAt(access);
    if (transaction) {
      memberOf(usage, key!).isTransaction = true;
      const client = transaction.work?.parameters[0];
      if (client) this.follow(client.name, usage, hops);
    } else if (
      call &&
      key !== undefined &&
      (endsOfQuery(this.#checker, call) || (key === 'find' && ts.isAwaitExpression(call.parent)))
    )
      this.read(access, memberOf(usage, key), hops);
    else if (call && key === 'then' && callback) {
      usage.isAwaited = true;
      if (isFunctionNode(callback) && callback.parameters[0]) this.follow(callback.parameters[0].name, usage, hops);
    } else if (
      call &&
      key !== undefined &&
      owner.symbol &&
      // A server's reply can be awaited too, but is no query.
      (!owner.getProperty('then') || owner.symbol.name.endsWith('Reply')) &&
      !this.#checker.isArrayType(owner) &&
      this.#checker.getTypeAtLocation(call).symbol === owner.symbol
    ) {
      // A fluent method: what is called on its result is called on the same object.
      memberOf(usage, key).kinds.add('function');
      memberOf(usage, key).returnsThis = true;
      this.read(call, usage, hops);
    } else if (key === undefined) {
      usage.kinds.add('list');
      this.read(access, (usage.item ??= blank()), hops);
    } else if (TEXT_MEMBERS.test(key) && call) usage.kinds.add('string');
    else if (key === 'toFixed') usage.kinds.add('number');
    else if (SEQUENCE_MEMBERS.test(key)) usage.kinds.add('list').add('string');
    else if (LIST_MEMBERS.test(key) && call && !this.#hasOwnApi(owner)) {
      usage.kinds.add('list');
      usage.isSurelyList = true;
      const item =
        callback && isFunctionNode(callback) ? callback.parameters[key.startsWith('reduce') ? 1 : 0] : undefined;
      if (item) this.follow(item.name, (usage.item ??= blank()), hops);
    } else if (!UNIVERSAL_MEMBERS.test(key)) this.read(access, memberOf(usage, key), hops);
  }

  /** A typed object whose `find` or `filter` is its own, not an array's. */
  #hasOwnApi(type: ts.Type): boolean {
    return Boolean(type.flags & ts.TypeFlags.Object) && !this.#checker.isArrayLikeType(type);
  }

  #argument(call: ts.CallExpression | ts.NewExpression, node: ts.Node, usage: ValueUsage, hops: number): void {
    const callee = call.expression.getText();
    if (/^(Math\.\w+|Number|(Number\.)?is(NaN|Finite|Integer))$/.test(callee)) return void usage.kinds.add('number');
    if (/^(Number\.)?parse(Int|Float)$/.test(callee)) usage.isNumeric = true;
    if (callee === 'JSON.parse') return this.read(call, (usage.json ??= blank()), hops);
    if (/^(parse(Int|Float)|(en|de)codeURI\w*)$|\.(test|exec)$/.test(callee)) return void usage.kinds.add('string');
    if (/(?<!\b(Date|URL|path))\.(safeParse|parse)(Async)?$/.test(callee)) {
      // A schema's result has the shape that its input should have.
      const result = this.#checker.getAwaitedType(this.#checker.getTypeAtLocation(call))!;
      const data = callee.includes('.safe') ? result.getProperty('data') : undefined;
      const parsed = this.#checker.getNonNullableType(data ? this.#checker.getTypeOfSymbol(data) : result);
      if (parsed.flags & ts.TypeFlags.Object && /schema/i.test(callee)) return void (usage.declared = parsed);
    }
    const [, keys] = call.arguments ?? [];
    if (/\bpick$/.test(callee) && keys && ts.isArrayLiteralExpression(keys))
      return keys.elements.filter(ts.isStringLiteralLike).forEach(({ text }) => memberOf(usage, text));
    // A request's body of no known type needs some field, or code that counts them sees only the empty one.
    if (
      callee === 'Object.keys' &&
      this.#isInReply &&
      !usage.declared?.getProperties().length &&
      usage.members.size === 0
    ) {
      usage.declared = undefined;
      return void (memberOf(usage, 'name').demands = new Set(['either']));
    }
    if (callee === 'Array.isArray') return void usage.kinds.add('list');
    const signatures = this.#checker.getTypeAtLocation(call.expression);
    const declaration = (signatures.getCallSignatures()[0] ?? signatures.getConstructSignatures()[0])?.declaration;
    const parameter =
      declaration && isFunctionNode(declaration)
        ? declaration.parameters[call.arguments?.indexOf(node as ts.Expression) ?? -1]
        : undefined;
    if (parameter && !parameter.dotDotDotToken) this.follow(parameter.name, usage, hops + 1);
    else if (!declaration || isFromLibrary(signatures.symbol)) assumeHttpMessage(node.getText(), usage);
  }

  #typeTest(test: ts.TypeOfExpression, usage: ValueUsage): void {
    const outer = wrapped(test).parent;
    walk(ts.isSwitchStatement(outer) ? outer.caseBlock : outer, (node) => {
      if (ts.isStringLiteral(node) && /^(number|string|boolean|function)$/.test(node.text))
        usage.kinds.add(node.text as Kind);
    });
  }

  #binary(parent: ts.BinaryExpression, node: ts.Node, usage: ValueUsage): void {
    const other = parent.left === node ? parent.right : parent.left;
    const operator = operatorOf(parent);
    if (operator === 'instanceof' && parent.left === node) {
      const [signature] = this.#checker.getTypeAtLocation(other).getConstructSignatures();
      if (signature) usage.instanceOf.push(signature.getReturnType());
    } else if (operator === 'in' && ts.isStringLiteral(other)) memberOf(usage, other.text);
    else if (!this.#sameAs(other, usage) && operator?.startsWith('+') && !isAssignment(parent))
      usage.kinds.add('number');
  }

  #sameAs(other: ts.Expression, usage: ValueUsage): boolean {
    const kind = ts.isNumericLiteral(other)
      ? 'number'
      : ts.isStringLiteralLike(other)
        ? 'string'
        : /^(true|false)$/.test(other.getText())
          ? 'boolean'
          : ts.isArrayLiteralExpression(other)
            ? 'list'
            : undefined;
    if (kind) usage.kinds.add(kind);
    return kind !== undefined;
  }
}

/** We cannot read a package's code, but one that is handed a request or a response will at least use its headers. */
function assumeHttpMessage(name: string, usage: ValueUsage): void {
  if (name === 'req') memberOf(memberOf(usage, 'headers'), 'authorization');
  if (name === 'res') for (const key of ['getHeader', 'setHeader']) memberOf(usage, key).kinds.add('function');
}

function kindInJsx({ parent }: ts.JsxExpression): Kind {
  const attribute = ts.isJsxAttribute(parent) ? parent.name.getText() : '';
  if (/^on[A-Z]/.test(attribute)) return 'function';
  return /^(disabled|checked|hidden|open|required|readOnly)$/.test(attribute) ? 'boolean' : 'string';
}

export function memberOf(usage: ValueUsage, key: string): ValueUsage {
  return usage.members.get(key) ?? usage.members.set(key, blank()).get(key)!;
}
