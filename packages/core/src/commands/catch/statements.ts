import { diffArrays } from 'diff';
import { ts } from 'ts-morph';
import { placeOf, type TracedNodes } from '../../engine/mutation/instrument/instrument.ts';
import { formerPath } from '../../shared/former-version.ts';
import type { ChangedStatement } from '../../shared/reports/catch.ts';
import { componentOf } from '../../shared/syntax/components.ts';
import { importedNames } from '../../shared/syntax/names.ts';
import { isFunctionNode, lineOf, unwrap } from '../../shared/syntax/nodes.ts';
import { spread } from './callers.ts';
import type { SourceChange, Version } from './edit.ts';
import { isTraceable, sitesOf, type Site } from './sites.ts';
import { isFunctionUnit, unitsOf, type Unit } from './units.ts';

const MAX_TEXT_LENGTH = 80;

/** It counts as compared once a compared call has run any of `witnesses`, which are numbers of traced nodes. */
export interface TracedStatement extends Omit<ChangedStatement, 'isCompared'> {
  witnesses: number[];
}

interface OwnedSite extends Site {
  /** The named function that holds it. */
  owner: string | undefined;
}

/** Finds the statements that a change touched, and numbers the nodes whose running shows that they were compared. */
export class StatementTracer {
  /** By the path under which workers load the version. */
  readonly #traced = new Map<string, Map<string, number>>();
  #count = 0;

  get traced(): ReadonlyMap<string, TracedNodes> {
    return this.#traced;
  }

  /** `callers` are the other files that use the change. */
  statementsOf({ before, after }: SourceChange, callers: ts.SourceFile[]): TracedStatement[] {
    const [old, now] = [ownedSitesOf(before), ownedSitesOf(after)];
    const isMoved = before.file.fileName !== after.file.fileName;
    const statements: TracedStatement[] = [];
    for (const owner of new Set([undefined, ...now.map((site) => site.owner)])) {
      const [was, is] = [old, now].map((sites) => sites.filter((site) => site.owner === owner));
      const { added, removed } = changesBetween(was!, is!);
      const describe = (site: Site, version: Version, witnesses: number[]): void => {
        if (witnesses.length === 0 && ts.isImportDeclaration(site.node)) return;
        const line = lineOf(version.file, site.node.getStart());
        const text = shortened(site.node.getText());
        statements.push({ line, text, function: owner, ...(version === before && { isRemoved: true }), witnesses });
      };
      for (const site of added)
        describe(site, after, this.#witnessesOf(site, now, after, after.file.fileName, callers));
      // The file that code was moved out of keeps the rest of its statements.
      for (const site of isMoved && owner === undefined ? [] : removed)
        if (!ts.isImportDeclaration(site.node))
          describe(site, before, this.#witnessesOf(site, old, before, formerPath(before.file.fileName), []));
    }
    return [...statements, ...changedMarkupOf(before.file, after.file)].sort((a, b) => a.line - b.line);
  }

  /** What runs at load is compared through the code that uses it, or else through the functions around it. */
  #witnessesOf(site: Site, all: Site[], { units }: Version, path: string, callers: ts.SourceFile[]): number[] {
    if (!site.isAtLoad) return this.#numbersOf(path, [site]);
    const constants = units.filter((unit) => !isFunctionUnit(unit));
    const declared = constants.filter(({ node }) => holds(site.node, node)).flatMap(({ names }) => names);
    const { names } = spread(constants, declared);
    const functions = all.filter(({ node }) => isFunctionNode(node));
    const inner = functions.filter(({ node }) => holds(site.node, node));
    if (names.size === 0) return this.#numbersOf(path, inner.length > 0 ? inner : functions);
    const outside = (ts.isImportDeclaration(site.node) ? [] : callers).flatMap((file) => {
      const locals = [...importedNames(file)].flatMap(([local, { name }]) => (names.has(name) ? [local] : []));
      return this.#numbersOf(file.fileName, usersOf(sitesOf(file), [...names, ...locals]));
    });
    return [...this.#numbersOf(path, [...inner, ...usersOf(all, [...names])]), ...outside];
  }

  #numbersOf(path: string, sites: Site[]): number[] {
    const numbers = this.#traced.get(path) ?? this.#traced.set(path, new Map()).get(path)!;
    return sites.filter(isTraceable).map(({ node }) => {
      const place = placeOf(node);
      if (!numbers.has(place)) numbers.set(place, this.#count++);
      return numbers.get(place)!;
    });
  }
}

export function isCompared({ witnesses }: TracedStatement, ran: ReadonlySet<number>): boolean {
  return witnesses.some((id) => ran.has(id));
}

function holds(outer: ts.Node, inner: ts.Node): boolean {
  return outer.pos <= inner.pos && inner.end <= outer.end;
}

function usersOf(sites: Site[], names: string[]): Site[] {
  return sites.filter(({ words }) => names.some((name) => words.has(name)));
}

/** Without what is ignored, and without a declaration that only gives a function its name. */
function ownedSitesOf({ file, units }: Version): OwnedSite[] {
  const all = new Map(unitsOf(file).map((unit): [ts.Node, Unit] => [unit.node, unit]));
  const kept = new Set(units.map(({ node }) => node));
  const isNaming = (node: ts.Node): boolean =>
    ts.isVariableStatement(node) &&
    node.declarationList.declarations.every(({ initializer }) => initializer && isFunctionNode(unwrap(initializer)));
  return sitesOf(file).flatMap((site) => {
    const unit = ts.findAncestor(site.node, (node) => all.has(node));
    return (unit && !kept.has(unit)) || isNaming(site.node) ? [] : [{ ...site, owner: unit && all.get(unit)!.name }];
  });
}

/** A site that gave way to another of its kind was edited, not removed. */
function changesBetween(before: Site[], after: Site[]): Record<'added' | 'removed', Site[]> {
  const changes: Record<'added' | 'removed', Site[]> = { added: [], removed: [] };
  const parts = diffArrays(before, after, { comparator: (a, b) => a.code === b.code });
  const kindOf = ({ node }: Site): number => (ts.isExpression(node) ? -1 : node.kind);
  for (const [index, { added, removed, value }] of parts.entries()) {
    if (added) changes.added.push(...value);
    const successors = parts[index + 1]?.added ? parts[index + 1]!.value.map(kindOf) : [];
    for (const site of removed ? value : []) {
      const at = successors.indexOf(kindOf(site));
      if (at === -1) changes.removed.push(site);
      else successors.splice(at, 1);
    }
  }
  return changes;
}

/** No probe can tell whether a component's static markup was rendered. */
function changedMarkupOf(before: ts.SourceFile, after: ts.SourceFile): TracedStatement[] {
  const wordsOf = (file: ts.SourceFile): RegExpExecArray[] => {
    const { text = '', regions = [] } = componentOf(file) ?? {};
    const markup = text.replace(/<style\b[^]*?<\/style>|<!--[^]*?-->/g, (skipped) => ' '.repeat(skipped.length));
    return [...markup.matchAll(/[\p{L}\d]+|\S/gu)].filter(
      ({ index }) => !regions.some(({ start, end }) => start <= index && index < end),
    );
  };
  const [old, now] = [wordsOf(before), wordsOf(after)];
  if (old.join(' ') === now.join(' ')) return [];
  const first = now.find((word, at) => word[0] !== old[at]?.[0]) ?? now.at(-1);
  const line = lineOf(after, first?.index ?? 0);
  return [
    { line, text: shortened(componentOf(after)?.text.split('\n')[line - 1] ?? ''), isMarkup: true, witnesses: [] },
  ];
}

function shortened(code: string): string {
  const line = code.trim().split(/\r?\n/)[0]!;
  return line.length > MAX_TEXT_LENGTH ? `${line.slice(0, MAX_TEXT_LENGTH)}…` : line;
}
