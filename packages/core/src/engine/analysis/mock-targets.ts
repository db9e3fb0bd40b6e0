import { ts } from 'ts-morph';
import { PROMISIFIED, type MockTarget } from '../../shared/facts.ts';
import {
  accessedKey,
  contains,
  isAccess,
  isAssignment,
  isFunctionNode,
  walk,
  wrapped,
} from '../../shared/syntax/nodes.ts';
import { HARMLESS, type EffectUse } from './effects.ts';
import { resolveAlias } from './exports.ts';
import { standInShape, type ShapeSink } from './usage.ts';

/** A `require` hands out the real module, so only a member that is looked up at each call can be replaced. */
export function isMockable({ module, path }: EffectUse): boolean {
  return !module?.isRequired || (module.name === 'default' && path.length === 1);
}

/** The functions to mock so that none of `uses` has its effect. A client object is followed to the methods called on it. */
export function mockTargetsOf(table: ShapeSink, uses: EffectUse[], files: ts.SourceFile[]): MockTarget[] {
  const { checker } = table;
  const found = new Map<string, { use: EffectUse; path: string[]; references: ts.Node[] }>();

  function follow(use: EffectUse, reference: ts.Node, path: string[]): void {
    const node = wrapped(reference);
    const { parent } = node;
    const key = isAccess(parent) && parent.expression === node ? accessedKey(parent) : undefined;
    if (key !== undefined && use.module) return follow(use, parent, [...path, key]);
    if (
      use.module &&
      !use.module.isRequired &&
      ts.isCallExpression(parent) &&
      /\bpromisify$/.test(parent.expression.getText())
    ) {
      for (const each of [parent, ...referencesToHolder(parent)]) note(use, wrapped(each), [...path, PROMISIFIED]);
      return;
    }
    const isMade =
      (ts.isCallExpression(parent) || ts.isNewExpression(parent)) &&
      parent.expression === node &&
      use.module &&
      !use.module.isRequired;
    const members =
      isMade && path.length < 6 ? referencesToHolder(parent).filter((each) => isAccess(wrapped(each).parent)) : [];
    for (const member of members) follow(use, member, [...path, ts.isNewExpression(parent) ? 'new' : '()']);
    if (members.length === 0) note(use, node, path);
  }

  function note(use: EffectUse, node: ts.Node, path: string[]): void {
    const id = JSON.stringify([use.module?.specifier, path]);
    found.set(id, { use, path, references: [...(found.get(id)?.references ?? []), node] });
  }

  /** Where a long-lived variable or field that holds `value` is used. */
  function referencesToHolder(value: ts.Node): ts.Node[] {
    const { parent } = wrapped(value);
    const isLongLived =
      ts.isPropertyDeclaration(parent) ||
      (ts.isVariableDeclaration(parent) && (ts.isNewExpression(value) || !ts.findAncestor(parent, isFunctionNode)));
    const name = isLongLived ? parent.name : isAssignment(parent) ? parent.left : undefined;
    const holder = name && checker.getSymbolAtLocation(name);
    const references: ts.Node[] = [];
    for (const file of holder ? files : []) {
      walk(file, (node) => {
        const symbol = ts.isMemberName(node) ? checker.getSymbolAtLocation(node) : undefined;
        if (!symbol || resolveAlias(checker, symbol).valueDeclaration !== holder!.valueDeclaration) return;
        references.push(ts.isPropertyAccessExpression(node.parent) && node.parent.name === node ? node.parent : node);
      });
    }
    return references;
  }

  for (const use of uses.filter(isMockable)) {
    const start = !use.module || use.module.name === '*' || use.module.isRequired ? [] : [use.module.name];
    follow(use, use.node, [...start, ...use.path]);
  }

  const names = new Set<string>();
  const usesHarmless = files.some(mentionsHarmless);
  const all = [...found.values()];
  // A whole module cannot be one mock function, and a client's factory is mocked together with the client's methods.
  const isReplaceable = ({ use, path }: (typeof all)[number]): boolean =>
    path.length > 0 &&
    !all.some(
      (other) =>
        other.use.module?.specifier === use.module?.specifier &&
        /^(new|\(\))$/.test(other.path[path.length] ?? '') &&
        path.every((key, at) => key === other.path[at]),
    );
  return all.filter(isReplaceable).map(({ use, path, references }) => {
    const last = path.findLast((key) => !['default', 'new', '()', PROMISIFIED].includes(key)) ?? use.module!.local;
    const base = `${last[0]!.toLowerCase()}${last.slice(1).replace(/\W/g, '')}Mock`;
    let name = base;
    for (let count = 2; names.has(name); count++) name = `${base}${count}`;
    names.add(name);
    const module = use.module && {
      specifier: use.module.specifier,
      via: use.module.isRequired ? ('spy' as const) : ('import' as const),
      needsOriginal: usesHarmless,
    };
    return {
      name,
      module,
      path,
      shape: standInShape(table, references, last === 'fetch' || use.module?.local === 'fetch'),
    };
  });
}

function mentionsHarmless(file: ts.SourceFile): boolean {
  return contains(file, (node) => ts.isIdentifier(node) && HARMLESS.test(node.text));
}
