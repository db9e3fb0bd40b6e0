import { ts } from 'ts-morph';
import type { Example, Subject } from '../../shared/facts.ts';
import {
  free,
  get,
  globalName,
  imported,
  literal,
  object,
  variable,
  type Expr,
  type Import,
  type Step,
} from '../../shared/program.ts';
import { accessedKey, isAccess, operatorOf, parse, unwrap, walk } from '../../shared/syntax/nodes.ts';

const MAX_CALL_SITES = 8;
const MAX_STEPS = 6;
const SNIPPET = 'example.ts';
const SAFE_GLOBALS =
  /^(Date|Map|Set|URL|URLSearchParams|Error|TypeError|Number|String|Symbol|BigInt|Math|Buffer|TextEncoder|\w+\d+Array)$/;
const CONSTANTS: Record<string, Expr> = {
  undefined: literal(undefined),
  NaN: free(Number.NaN),
  Infinity: free(Infinity),
};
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

  /** Calls with constant arguments, and the straight-line set-up before them. */
  fromCode(file: ts.SourceFile): Example[] {
    const examples: Example[] = [];
    walk(file, (node) => {
      if (ts.isBlock(node) || ts.isSourceFile(node))
        examples.push(...this.#fromStatements(node.statements).map(({ program }) => ({ program })));
    });
    const counts = new Map<number | undefined, number>();
    return examples.filter(({ program }) => {
      const { subject } = program.steps.at(-1)!;
      return counts.set(subject, (counts.get(subject) ?? 0) + 1).get(subject)! <= MAX_CALL_SITES;
    });
  }

  #fromStatements(statements: readonly ts.Statement[]): Example[] {
    const examples: Example[] = [];
    const names = new Map<string, Expr>();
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
        examples.push({
          program: { steps: needed, flavour: 'number' },
          documented: isComplete ? this.#documented(node, names) : undefined,
        });
      }
      return variable(step.id);
    };

    for (const statement of statements) {
      const [declaration] = ts.isVariableStatement(statement) ? statement.declarationList.declarations : [];
      const node = declaration?.initializer ?? (ts.isExpressionStatement(statement) ? statement.expression : undefined);
      const value = node && record(unwrap(node));
      if (value && declaration && ts.isIdentifier(declaration.name)) names.set(declaration.name.text, value);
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
    if (ts.isArrayLiteralExpression(node)) {
      const items = all(node.elements);
      return items && { kind: 'array', items };
    }
    if (ts.isObjectLiteralExpression(node)) {
      const properties = node.properties.filter(ts.isPropertyAssignment).filter(({ name }) => 'text' in name);
      const values =
        properties.length === node.properties.length
          ? all(properties.map(({ initializer }) => initializer))
          : undefined;
      return values && object(properties.map(({ name }, index) => [(name as ts.Identifier).text, values[index]!]));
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

function pathOf(expr: Expr): string {
  if (expr.kind === 'import') return expr.of.local;
  return expr.kind === 'get' ? `${pathOf(expr.items[0]!)}.${expr.key}` : '?';
}

function variablesOf(expr: Expr): number[] {
  return expr.kind === 'variable' ? [expr.step] : expr.items.flatMap(variablesOf);
}

/** The earlier steps that made, or may have changed, what `expr` uses. */
function relatedSteps(steps: Step[], expr: Expr): Step[] {
  const wanted = new Set(variablesOf(expr));
  for (let size = -1; size !== wanted.size;) {
    size = wanted.size;
    for (const step of steps) {
      const used = variablesOf(step.expr);
      if (wanted.has(step.id) || used.some((id) => wanted.has(id))) for (const id of [step.id, ...used]) wanted.add(id);
    }
  }
  return steps.filter(({ id }) => wanted.has(id));
}
