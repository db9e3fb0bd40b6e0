import MagicString from 'magic-string';
import { ts } from 'ts-morph';
import { isScript } from '../../../shared/component-files.ts';
import { COMPARISONS, PROBE, type ModulePlan, type Mutant } from '../../../shared/mutation-plan.ts';
import { componentOf, regionOf } from '../../../shared/syntax/components.ts';
import {
  accessedKey,
  boundNames,
  contains,
  isFunctionNode,
  walk,
  type FunctionNode,
} from '../../../shared/syntax/nodes.ts';
import { comparisonOf, isTruthTested, mayHaveEffects } from './conditions.ts';
import { lookupOf } from './lookups.ts';
import { preambleLength } from './operators/body.ts';
import { SharedWrites, type WriteOwner } from './shared-writes.ts';
import { isInert, survey, type Site } from './survey.ts';
import { verbatimIn } from './verbatim.ts';

const ALLOCATORS = /^(\w*Array|ArrayBuffer|alloc|allocUnsafe|repeat|padStart|padEnd)$/;

export interface Instrumented {
  plan: ModulePlan;
  /** Still in the file's own language, so that the project's pipeline transforms it as usual. */
  code: string;
}

/** The statements, functions and expressions that report when they run, each with its number, by `placeOf`. */
export type TracedNodes = ReadonlyMap<string, number>;

export function placeOf(node: ts.Node): string {
  return `${node.kind} ${node.getStart()} ${node.end}`;
}

/** Rewrites a module with every mutant behind a switch, and with probes for branches, fuel and shared state. */
export function instrument(file: ts.SourceFile, traced?: TracedNodes): Instrumented {
  const { plan, sites } = survey(file);
  return { plan, code: new Instrumenter(file, sites, traced).rewrite() };
}

/** The `n` of `new Uint8Array(n)` and the like. */
function isSizeOfAllocation(node: ts.Expression): boolean {
  const { parent } = node;
  if (!ts.isCallOrNewExpression(parent) || parent.arguments?.[0] !== node || ts.isSpreadElement(node)) return false;
  const callee = parent.expression;
  return ALLOCATORS.test(ts.isIdentifier(callee) ? callee.text : (accessedKey(callee) ?? ''));
}

class Instrumenter {
  readonly #file: ts.SourceFile;
  readonly #sites: Map<ts.Node, Site>;
  readonly #traced: TracedNodes | undefined;
  readonly #text: MagicString;
  readonly #writes = new Map<ts.Node, WriteOwner>();
  readonly #writtenScopes: Set<WriteOwner>;
  /** The wrappers that report what a lookup searches, and for what. */
  readonly #lookups = new Map<ts.Node, [string, string]>();

  constructor(file: ts.SourceFile, sites: Map<ts.Node, Site>, traced: TracedNodes | undefined) {
    this.#traced = traced;
    this.#file = file;
    this.#sites = sites;
    this.#text = new MagicString(file.text);
    const shared = new SharedWrites();
    walk(file, (node) => {
      const owner = shared.ownerOf(node);
      if (owner) this.#writes.set(node, owner);
      this.#noteLookup(node);
    });
    this.#writtenScopes = new Set(this.#writes.values());
  }

  rewrite(): string {
    this.#visit(this.#file);
    const component = componentOf(this.#file);
    if (!component) return this.#text.toString();
    const { regions, text, format } = component;
    return regions.toReversed().reduce((whole, region) => {
      const { start, end } = region;
      const code = this.#text.slice(start, end);
      if (code === text.slice(start, end)) return whole;
      return whole.slice(0, start) + (isScript(region) ? code : (format.escape?.(code) ?? code)) + whole.slice(end);
    }, text);
  }

  #noteLookup(node: ts.Node): void {
    const { within, sought } = lookupOf(node) ?? {};
    if (!within || !sought) return;
    // A plain name stays as it is, so that the engine's error messages still mention it.
    const name = ts.isIdentifier(within) ? within.text : undefined;
    if (!name) this.#lookups.set(within, [`${PROBE}.within((`, '))']);
    this.#lookups.set(sought, [`${PROBE}.sought(${node.end},${name ?? `${PROBE}.searched`},(`, '))']);
  }

  #visit(node: ts.Node): void {
    const { compiled, serialised } = verbatimIn(this.#file);
    if (isInert(node) || compiled.has(node)) return;
    const closers: [number, string][] = [];
    // Openers go in from the outside and closers from the inside, so wrappers on one position nest properly.
    const wrap = (start: number, end: number, open: string, close: string): void => {
      if (start === end) return void this.#text.appendLeft(start, open + close);
      this.#text.appendRight(start, open);
      closers.unshift([end, close]);
    };
    const around = (target: ts.Node, open: string, close: string): void =>
      wrap(target.getStart(), target.end, open, close);

    const { parent } = node;
    if (parent && ts.isIterationStatement(parent, false) && parent.statement === node)
      around(node, `{${PROBE}.tick();`, '}');
    const ran = isFunctionNode(node) ? '' : this.#ranAt(node);
    if (ran && ts.isExpression(node)) around(node, `${PROBE}.pass((${ran},`, '))');
    else if (ran) around(node, 'statements' in parent ? `${ran};` : `{${ran};`, 'statements' in parent ? '' : '}');
    if (parent && ts.isCatchClause(parent) && parent.block === node) this.#noteCaught(parent, wrap);
    if (parent && isFunctionNode(parent) && parent.body === node) this.#enter(parent, wrap);
    else this.#skippable(node, wrap);
    if (ts.isExpression(node)) for (const [open, close] of this.#expressionWrappers(node)) around(node, open, close);
    if (ts.isVariableStatement(node) && ts.isSourceFile(parent) && regionOf(node)?.kind !== 'instance') {
      const names = node.declarationList.declarations.flatMap((declaration) => boundNames(declaration.name));
      around(node, '', `;${PROBE}.share(${names.join(',')});`);
    }

    if (!serialised.has(node)) ts.forEachChild(node, (child) => this.#visit(child));
    for (const [end, close] of closers) this.#text.appendLeft(end, close);
  }

  #ranAt(node: ts.Node): string {
    const id = this.#traced?.get(placeOf(node));
    return id === undefined ? '' : `${PROBE}.ran(${id})`;
  }

  #mutantsAt(node: ts.Node, via: Site['mutants'][number]['via']): Mutant[] {
    return (this.#sites.get(node)?.mutants ?? []).filter((entry) => entry.via === via).map((entry) => entry.mutant);
  }

  #enter(node: FunctionNode, wrap: (start: number, end: number, open: string, close: string) => void): void {
    const { body } = node;
    const id = this.#sites.get(node)!.fn!;
    const [skip] = this.#mutantsAt(ts.isBlock(body) ? body : node, 'skip');
    const ran = this.#ranAt(node);
    const entry = `${PROBE}.enter(${id},${skip?.id ?? -1})`;
    const enter = ran ? `(${ran},${entry})` : entry;
    const born = this.#writtenScopes.has(node) ? `var ${PROBE}_shared${id}=${PROBE}.isLoading();` : '';
    if (!ts.isBlock(body)) return wrap(body.getStart(), body.end, `{${born}return ${enter}?undefined:(`, ')}');
    const start = body.statements[preambleLength(body) - 1]?.end ?? body.getStart() + 1;
    wrap(start, body.end - 1, `;${born}if(${enter})return;`, '');
  }

  /** A clause that only falls back on a value may be there for a crash. One that reports a failure would hide it. */
  #noteCaught(
    { block, variableDeclaration }: ts.CatchClause,
    wrap: (start: number, end: number, open: string, close: string) => void,
  ): void {
    const name = variableDeclaration?.name.getText() ?? `${PROBE}_error`;
    const reports = contains(block, (node) => ts.isCallOrNewExpression(node) || ts.isThrowStatement(node));
    if (!reports || (variableDeclaration && !ts.isIdentifier(variableDeclaration.name))) return;
    wrap(block.getStart(), block.end, `${variableDeclaration ? '' : `(${name})`}{${PROBE}.caught(${name});`, '}');
  }

  #skippable(node: ts.Node, wrap: (start: number, end: number, open: string, close: string) => void): void {
    const [skip] = ts.isArrowFunction(node) ? [] : this.#mutantsAt(node, 'skip');
    if (!skip || !('statements' in node)) return;
    const statements = node.statements as ts.NodeArray<ts.Statement>;
    // A `case` shares its scope with the next ones, so its declarations cannot move into a block.
    const sharesScope =
      !ts.isBlock(node) && statements.some((s) => ts.isVariableStatement(s) || ts.isFunctionDeclaration(s));
    const [open, close] = sharesScope
      ? [`if(${PROBE}.on(${skip.id}))break;`, '']
      : [`if(!${PROBE}.on(${skip.id})){`, '}'];
    wrap(statements[0]!.getStart(), statements.at(-1)!.end, open, close);
  }

  /** Outermost first. Each begins with a name, since a leading bracket would join a previous line with no semicolon. */
  *#expressionWrappers(node: ts.Expression): Iterable<[string, string]> {
    const { parent } = node;
    if (isSizeOfAllocation(node)) yield [`${PROBE}.allocate((`, '))'];
    if (this.#lookups.has(node)) yield this.#lookups.get(node)!;
    if (ts.isSwitchStatement(parent)) yield [`${PROBE}.switchOn((`, '))'];
    if (ts.isCaseClause(parent)) yield [`${PROBE}.caseOf(${this.#sites.get(parent)!.branch},(`, '))'];

    const forced = this.#mutantsAt(node, 'force');
    const switches = [
      ...this.#mutantsAt(node, undefined).map(
        (mutant) => `${PROBE}.on(${mutant.id})?(${this.#applied(node, mutant)}):`,
      ),
      ...forced.map((mutant) => `${PROBE}.isOn(${mutant.id})?${mutant.replacement}:`),
    ];
    if (switches.length > 0) yield [`${PROBE}.pass(${switches.join('')}(`, '))'];
    if (forced.length > 0) {
      const [ifTrue, ifFalse] = ['true', 'false'].map((value) => forced.find((m) => m.replacement === value)?.id ?? -1);
      yield [`${PROBE}.unforced(${ifTrue},${ifFalse},${isTruthTested(node)},${mayHaveEffects(node)},(`, '))'];
    }

    const branch = this.#sites.get(node)?.branch;
    const comparison = comparisonOf(node);
    if (comparison) {
      const { operatorToken } = node as ts.BinaryExpression;
      this.#text.update(operatorToken.getStart(), operatorToken.end, ',');
      const firstMutant = this.#mutantsAt(node, 'compare')[0]?.id ?? -1;
      yield [`${PROBE}.compare(${branch},${COMPARISONS.indexOf(comparison)},${firstMutant},`, ')'];
    } else if (branch !== undefined) yield [`${PROBE}.test(${branch},(`, '))'];

    const owner = this.#writes.get(node);
    if (owner) yield [`${PROBE}.pass((${this.#noteWrite(owner)},`, '))'];
  }

  #noteWrite(owner: WriteOwner): string {
    if (typeof owner === 'object' && 'holder' in owner) return `${PROBE}.writeTo(${owner.holder})`;
    if (owner === 'this') return `${PROBE}.writeTo(this,true)`;
    if (owner === 'import') return `${PROBE}.writeElsewhere()`;
    return `${PROBE}.write(${ts.isSourceFile(owner) ? true : `${PROBE}_shared${this.#sites.get(owner)!.fn}`})`;
  }

  #applied(host: ts.Node, { start, end, replacement }: Mutant): string {
    return this.#file.text.slice(host.getStart(), start) + replacement + this.#file.text.slice(end, host.end);
  }
}
