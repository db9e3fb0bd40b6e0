// Follows a value that is in doubt to the functions that read it, through imports and derived constants.
import { posix } from 'node:path';
import { ts } from 'ts-morph';
import type { FunctionSpan } from '../../shared/mutation-plan.ts';
import { importedNames } from '../../shared/syntax/names.ts';
import { accessedKey, boundNames, isAssignment, walk } from '../../shared/syntax/nodes.ts';

/** A module-level value, by the name that it is exported under. */
export interface Constant {
  name: string;
  /** Only this property is in doubt. */
  key?: string;
  /** It is a function, and only what a call at import gives is in doubt. */
  isFunction?: boolean;
}

export interface Module {
  file: ts.SourceFile;
  functions: FunctionSpan[];
}

/** A name for a default export that its file and its importers agree on. */
export function defaultExportOf(pathOrSpecifier: string): string {
  return `default of ${posix.parse(pathOrSpecifier.replace(/\/index(\.\w+)?$/, '.js')).name}`;
}

/** The `key` of `node.key`, unless that is a method. */
export function keyReadFrom(node: ts.Node): string | undefined {
  const { parent } = node;
  const isMethod = ts.isCallExpression(parent.parent) && parent.parent.expression === parent;
  return (parent as ts.PropertyAccessExpression).expression === node && !isMethod ? accessedKey(parent) : undefined;
}

/** By file, the functions that read `start`, which one of `origins` declares. Also the names that hold its value. */
export function readersOfConstant(
  start: Constant,
  origins: string[],
  modules: Module[],
): { functions: Map<string, Set<number>>; names: string[] } {
  const doubted = new Map([[start.name, { ...start, origins }]]);
  const readers = new Map<string, Set<number>>();
  // A map's iterator goes on to the entries that are added meanwhile.
  for (const constant of doubted.values()) {
    for (const { file, functions } of modules) {
      const path = file.fileName;
      const add = (name: string, like: Partial<Constant> = {}): void =>
        void (doubted.has(name) || doubted.set(name, { ...like, name, origins: [path] }));
      const blame = (fns: FunctionSpan[]): void =>
        void readers.set(path, new Set([...(readers.get(path) ?? []), ...fns.map(({ id }) => id)]));
      const isOrigin = constant.origins.includes(path);
      const exported = file.statements.find(ts.isExportAssignment)?.expression;
      if (isOrigin && constant.name === defaultExportOf(path) && exported && ts.isIdentifier(exported))
        add(exported.text, constant);
      walk(file, (node) => {
        if (!ts.isExportSpecifier(node) || !node.propertyName) return;
        if (node.propertyName.text === constant.name) add(node.name.text, constant);
        else if (isOrigin && node.name.text === constant.name) add(node.propertyName.text, constant);
      });

      for (const use of usesOf(constant, file, isOrigin)) {
        const start = use.getStart();
        const around = functions.filter((span) => span.start <= start && use.end <= span.end);
        const inner = around.toSorted((a, b) => b.start - a.start)[0];
        const isCalled = ts.isCallOrNewExpression(use.parent) && use.parent.expression === use;
        if (constant.isFunction && (inner || !isCalled)) continue;
        const owner = ts.findAncestor(use, ts.isClassLike);
        if (inner) blame([inner]);
        else if (owner) blame(functions.filter((span) => span.start >= owner.pos && span.end <= owner.end));
        else for (const name of namesSetWith(use)) add(name);
      }
    }
  }
  return { functions: readers, names: [...doubted.values()].flatMap((each) => (each.isFunction ? [] : each.name)) };
}

function usesOf({ name, key }: Constant, file: ts.SourceFile, isOrigin: boolean): ts.Node[] {
  const imported = importedNames(file);
  const uses: ts.Node[] = [];
  walk(file, (node) => {
    if (ts.isImportDeclaration(node) || ts.isExportDeclaration(node) || ts.isTypeNode(node)) return false;
    const { parent } = node;
    if (!ts.isIdentifier(node)) return true;
    if ((parent as ts.NamedDeclaration).name === node && !ts.isShorthandPropertyAssignment(parent)) return true;
    const from = imported.get(node.text);
    const isNamespace = from ? from.name === '*' || from.isRequired : isOrigin && node.text === 'exports';
    const known = from?.name === 'default' ? defaultExportOf(from.specifier) : from?.name;
    if (isNamespace && accessedKey(parent) === name) uses.push(parent);
    else if (from ? known === name : isOrigin && node.text === name) uses.push(node);
    return true;
  });
  return uses.filter((use) => key === undefined || (keyReadFrom(use) ?? key) === key);
}

/** What a module-level expression gives a value to. */
function namesSetWith(use: ts.Node): string[] {
  for (let node = use; node.parent; node = node.parent) {
    if (ts.isVariableDeclaration(node)) return boundNames(node.name);
    if (ts.isExportAssignment(node)) return [defaultExportOf(node.getSourceFile().fileName)];
    if (isAssignment(node)) return [accessedKey(node.left) ?? node.left.getText()];
  }
  return [];
}
