import { ts } from 'ts-morph';
import type { Example, Subject } from '../../shared/facts.ts';
import {
  free,
  get,
  globalName,
  hasNode,
  HOLE,
  imported,
  relatedSteps,
  isClosed,
  literal,
  object,
  variable,
  type Expr,
  type Import,
  type Program,
  type Step,
} from '../../shared/program.ts';
import { freeNamesIn } from '../../shared/syntax/names.ts';
import { accessedKey, contains, isAccess, operatorOf, parse, unwrap, walk } from '../../shared/syntax/nodes.ts';

const MAX_CALL_SITES = 8;
const MAX_STEPS = 6;
const SNIPPET = 'example.ts';
const SAFE_GLOBALS =
  /^(Date|Map|Set|URL|URLSearchParams|Error|TypeError|Number|String|Symbol|BigInt|Math|Buffer|TextEncoder|Headers|Request|Response|Object|Array|JSON|Boolean|Promise|\w+\d+Array)$/;
const CONSTANTS: Record<string, Expr> = {
  undefined: literal(undefined),
  NaN: free(Number.NaN),
  Infinity: free(Infinity),
};
const MAX_CALLBACK_LENGTH = 200;
const FENCED_CODE = /^[ \t]*```(?:[cm]?[jt]sx?|javascript|typescript)\b.*\n([\s\S]*?)```/gm;
const DOCUMENTED_RESULT = /^[;\s]*\/\/\s*(?:=>|->|→|returns?:?|=)\s*(.+)$/i;

export type Resolve = (name: string) => Import | undefined;

/** Turns code that people wrote into programs: doc examples, call sites and hand-written tests. */
export class ExampleReader {
  readonly #subjects: Subject[];
  readonly #resolve: Resolve;

  constructor(subjects: Subject[], resolve: Resolve) {
    this.#subjects = subjects;
    this.#resolve = resolve;
  }

  fromDocs(file: ts.SourceFile): Example[] {
    const snippets: string[] = [];
    walk(file, (node) => {
      for (const doc of (node as { jsDoc?: ts.JSDoc[] }).jsDoc ?? []) {
        const text = doc
          .getText()
          .slice(3, -2)
          .replace(/^[ \t]*\*[ \t]?/gm, '')
          .replaceAll('\r', '');
        for (const [, body] of text.matchAll(/@example([\s\S]*?)(?=\n\s*@\w|$)/g)) {
          const fenced = [...body!.matchAll(/```\w*\n([\s\S]*?)```/g)].map((match) => match[1]!);
          snippets.push(...(fenced.length > 0 ? fenced : [body!]));
        }
      }
    });
    return snippets.flatMap((snippet) => this.#fromStatements(parse(SNIPPET, snippet).statements));
  }

  /** A page's later examples often go on from its earlier ones. */
  fromMarkdown(text: string): Example[] {
    const names = this.#subjects.map(({ titles }) => titles[0]!);
    const blocks = [...text.replaceAll('\r', '').matchAll(FENCED_CODE)].map((match) => match[1]!);
    if (!blocks.some((block) => names.some((name) => block.includes(name)))) return [];
    const statements = blocks.flatMap((block) => [...parse(SNIPPET, block).statements]);
    return this.#fromStatements(statements).map(({ program }) => ({ program }));
  }

  /** Calls with constant arguments, and the straight-line set-up before them. */
  fromCode(file: ts.SourceFile): Example[] {
    const examples: Example[] = [];
    const fixtures = new Map<ts.Node, Map<string, Expr>>();
    walk(file, (node) => {
      if (!ts.isBlock(node) && !ts.isSourceFile(node)) return;
      // A block sees the constant data of the blocks around it.
      const outer = ts.findAncestor(node.parent, (each) => fixtures.has(each));
      const names = new Map(outer && [...fixtures.get(outer)!].filter(([, value]) => isClosed(value)));
      fixtures.set(node, names);
      examples.push(...this.#fromStatements(node.statements, names).map(({ program }) => ({ program })));
    });
    const counts = new Map<number | undefined, number>();
    return examples.filter(({ program }) => {
      const { subject } = program.steps.at(-1)!;
      return counts.set(subject, (counts.get(subject) ?? 0) + 1).get(subject)! <= MAX_CALL_SITES;
    });
  }

  #fromStatements(statements: readonly ts.Statement[], names = new Map<string, Expr>()): Example[] {
    const examples: Example[] = [];
    const steps: Step[] = [];
    // The documented result is checked only if no statement of the example was left out.
    let isComplete = true;

    const record = (node: ts.Expression): Expr | undefined => {
      const expr = this.#convert(ts.isAwaitExpression(node) ? node.expression : node, names);
      if (!expr || (expr.kind !== 'call' && expr.kind !== 'new')) return expr;
      const subject = this.#subjectOf(expr, steps);
      const step: Step = { id: steps.length, expr, subject };
      const needed = [...relatedSteps(steps, expr), step];
      if (subject === undefined && needed.every((each) => each.subject === undefined)) return expr;
      steps.push(step);
      if (needed.length <= MAX_STEPS) {
        const program: Program = { steps: needed, flavour: 'number' };
        examples.push({
          program,
          documented:
            isComplete && !hasNode(program, (each) => each === HOLE) ? this.#documented(node, names) : undefined,
        });
      }
      return variable(step.id);
    };

    for (const statement of statements) {
      const [declaration] = ts.isVariableStatement(statement) ? statement.declarationList.declarations : [];
      const node = declaration?.initializer ?? (ts.isExpressionStatement(statement) ? statement.expression : undefined);
      const value = node && record(unwrap(node));
      if (declaration && ts.isIdentifier(declaration.name)) {
        if (value) names.set(declaration.name.text, value);
        else names.delete(declaration.name.text);
      }
      if (value || ts.isImportDeclaration(statement)) continue;
      isComplete = false;
      walk(
        statement,
        (inner) =>
          !ts.isBlock(inner) &&
          !((ts.isCallExpression(inner) || ts.isNewExpression(inner)) && record(inner)?.kind === 'variable'),
      );
    }
    return examples;
  }

  #documented(node: ts.Node, names: Map<string, Expr>): Example['documented'] {
    const [sameLine = '', nextLine = ''] = node.getSourceFile().text.slice(node.end).split('\n', 2);
    const text = DOCUMENTED_RESULT.exec(/^[;\s]*$/.test(sameLine) ? nextLine : sameLine)?.[1]
      ?.trim()
      .replace(/;$/, '');
    const file = text === undefined ? undefined : parse('result.ts', `(${text}\n)`);
    const [statement] = file?.statements ?? [];
    const isWhole =
      statement &&
      ts.isExpressionStatement(statement) &&
      file!.statements.length === 1 &&
      statement.getText().endsWith('\n)');
    const value = isWhole ? this.#convert(statement.expression, names) : undefined;
    return value && { value, text: text! };
  }

  #subjectOf({ kind, items: [callee] }: Expr, steps: Step[]): number | undefined {
    const owner = callee!.kind === 'get' ? callee!.items[0]! : undefined;
    const made = owner?.kind === 'variable' ? steps[owner.step]!.expr : owner;
    const index = this.#subjects.findIndex(({ use, target, titles }) => {
      if (target) return use === kind && pathOf(target) === pathOf(callee!);
      return (
        use === 'call' &&
        callee!.kind === 'get' &&
        made?.kind === 'new' &&
        `${pathOf(made.items[0]!)}.${callee!.key}` === titles.join('.')
      );
    });
    return index === -1 ? undefined : index;
  }

  #convert(wrappedNode: ts.Expression, names: Map<string, Expr>): Expr | undefined {
    const node = unwrap(wrappedNode);
    const all = (nodes: readonly ts.Expression[]): Expr[] | undefined => {
      const items = nodes.map((item) => this.#convert(item, names));
      return items.includes(undefined) ? undefined : (items as Expr[]);
    };
    if (ts.isStringLiteralLike(node)) return free(node.text);
    if (ts.isNumericLiteral(node)) return free(Number(node.text));
    if (ts.isBigIntLiteral(node)) return free(BigInt(node.text.slice(0, -1)));
    if (node.kind === ts.SyntaxKind.NullKeyword) return literal(null);
    if (node.kind === ts.SyntaxKind.TrueKeyword || node.kind === ts.SyntaxKind.FalseKeyword)
      return literal(node.kind === ts.SyntaxKind.TrueKeyword);
    if (ts.isPrefixUnaryExpression(node) && operatorOf(node) === '-') {
      const operand = this.#convert(node.operand, names);
      return operand?.kind === 'literal' && typeof operand.value === 'number' ? free(-operand.value) : undefined;
    }
    if (ts.isIdentifier(node)) {
      const of = this.#resolve(node.text);
      if (Object.hasOwn(CONSTANTS, node.text)) return CONSTANTS[node.text];
      return (
        names.get(node.text) ?? (of ? imported(of) : SAFE_GLOBALS.test(node.text) ? globalName(node.text) : undefined)
      );
    }
    if (ts.isRegularExpressionLiteral(node)) {
      const end = node.text.lastIndexOf('/');
      return { kind: 'regexp', source: node.text.slice(1, end), flags: node.text.slice(end + 1), items: [] };
    }
    if (ts.isArrowFunction(node) || ts.isFunctionExpression(node)) return callbackOf(node);
    if (ts.isArrayLiteralExpression(node)) {
      const items = all(node.elements);
      return items && { kind: 'array', items };
    }
    if (ts.isObjectLiteralExpression(node)) {
      const entries = new Map<string, Expr>();
      for (const property of node.properties) {
        const value =
          ts.isMethodDeclaration(property) || ts.isAccessor(property)
            ? undefined
            : this.#convert(
                ts.isSpreadAssignment(property)
                  ? property.expression
                  : ts.isPropertyAssignment(property)
                    ? property.initializer
                    : property.name,
                names,
              );
        if (value && property.name && 'text' in property.name) entries.set(property.name.text, value);
        else if (value?.kind === 'object' && !property.name)
          value.keys.forEach((key, index) => entries.set(key, value.items[index]!));
        else return undefined;
      }
      return object([...entries]);
    }
    if (isAccess(node)) {
      const [key, owner] = [accessedKey(node), this.#convert(node.expression, names)];
      if (key === undefined || owner) return owner && key !== undefined ? get(owner, key) : undefined;
      // Doc examples often call exports on a namespace, as in `lib.parse()`.
      const isPackage =
        ts.isIdentifier(node.expression) &&
        node.getSourceFile().fileName === SNIPPET &&
        !(node.expression.text in globalThis) &&
        !new RegExp(`\\b(const|let|var) ${node.expression.text.replaceAll('$', '\\$')}\\b(?! = require)`).test(
          node.getSourceFile().text,
        );
      const of = isPackage ? this.#resolve(key) : undefined;
      return of && imported(of);
    }
    const items =
      ts.isCallExpression(node) || ts.isNewExpression(node)
        ? all([node.expression, ...(node.arguments ?? [])])
        : undefined;
    return items && { kind: ts.isNewExpression(node) ? 'new' : 'call', items };
  }
}

/** A short callback that needs nothing from around it is taken as it is written. No fuel limits it, so it must have no loop. */
function callbackOf(node: ts.ArrowFunction | ts.FunctionExpression): Expr {
  const text = node.getText();
  const isRisky = (each: ts.Node): boolean =>
    ts.isIterationStatement(each, false) || each.kind === ts.SyntaxKind.ThisKeyword || ts.isJsxOpeningLikeElement(each);
  if (text.length > MAX_CALLBACK_LENGTH || /\$\d/.test(text) || contains(node, isRisky)) return HOLE;
  const compilerOptions = { target: ts.ScriptTarget.ESNext, removeComments: true };
  const print = ts.transpile(`(${text})`, compilerOptions).trim().slice(1, -2);
  const isClosedCode = [...freeNamesIn(SNIPPET, `(${print})`)].every(
    (name) => SAFE_GLOBALS.test(name) || Object.hasOwn(CONSTANTS, name),
  );
  return isClosedCode ? { kind: 'snippet', run: `() => ${print}`, print, items: [] } : HOLE;
}

function pathOf(expr: Expr): string {
  if (expr.kind === 'import') return expr.of.local;
  return expr.kind === 'get' ? `${pathOf(expr.items[0]!)}.${expr.key}` : '?';
}
