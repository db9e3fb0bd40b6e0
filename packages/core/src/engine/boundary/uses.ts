import { isBuiltin } from 'node:module';
import { ts } from 'ts-morph';
import { accessedKey, isAccess, isFunctionNode, unwrap, walk, wrapped } from '../../shared/syntax/nodes.ts';

const EFFECT_BUILTINS =
  /^(node:)?(fs|fs\/promises|child_process|cluster|net|tls|dgram|dns|dns\/promises|http|https|http2|worker_threads|sqlite)$/;
const HARMLESS_IN_BUILTINS = /^(constants|STATUS_CODES|METHODS|isIP(v[46])?|validateHeader\w+|isMainThread)$/;
const EFFECT_GLOBALS = /^(fetch|XMLHttpRequest|WebSocket|EventSource|process\.(exit|kill|chdir|abort|loadEnvFile))$/;

export interface UsedModule {
  specifier: string;
  /** The specifier in the code. */
  origin: ts.StringLiteralLike;
  via: 'import' | 'require' | 'builtin';
  /** The name that the source gives to what it takes. */
  local: string;
  /** The source holds the module itself, and looks the member up at each use. */
  isLookedUp: boolean;
}

/** One use of a package, or of a built-in module or a global that has effects. */
export interface Use {
  label: string;
  /** Absent for a global. */
  module?: UsedModule;
  /** From the module, or from `globalThis`. */
  path: string[];
  /** The whole access chain, or an import that takes nothing. */
  node: ts.Node;
}

interface Binding extends Pick<UsedModule, 'specifier' | 'origin' | 'via'> {
  path: string[];
}

const byFile = new WeakMap<ts.SourceFile, { uses: Use[]; loads: ts.StringLiteralLike[] }>();

function read(file: ts.SourceFile): ReturnType<typeof findUses> {
  if (!byFile.has(file)) byFile.set(file, findUses(file));
  return byFile.get(file)!;
}

export function usesIn(file: ts.SourceFile): Use[] {
  return read(file).uses.filter(({ module }) => !module || !/^[./#]/.test(module.specifier));
}

/** With those of the project's own modules. */
export function usesOfAnyModuleIn(file: ts.SourceFile): Use[] {
  return read(file).uses;
}

/** The specifiers of all that a file loads. */
export function loadsIn(file: ts.SourceFile): ts.StringLiteralLike[] {
  return read(file).loads;
}

export function startsWith(path: string[], prefix: string[]): boolean {
  return prefix.every((key, at) => path[at] === key);
}

/** Node's own effects are known. A package's are found by running it. */
export function isKnownEffect({ module, path }: Use): boolean {
  return !module || (isBuiltin(module.specifier) && !path.some((key) => HARMLESS_IN_BUILTINS.test(key)));
}

function findUses(file: ts.SourceFile): { uses: Use[]; loads: ts.StringLiteralLike[] } {
  const loads: ts.StringLiteralLike[] = [];
  const names = new Map<string, Binding>();
  const uses: Use[] = [];
  const add = ({ specifier, origin, via, path: start }: Binding, local: string, from: ts.Node): void => {
    if (isBuiltin(specifier) && !EFFECT_BUILTINS.test(specifier)) return;
    const { keys, node } = chainFrom(from);
    const path = [...start, ...keys];
    const isLookedUp = start.join() === (via === 'import' ? 'default' : '') && keys.length > 0;
    const label = `${specifier} ${path.filter((key) => key !== 'default').join('.')}`.trim();
    uses.push({ label, module: { specifier, origin, via, local, isLookedUp }, path, node });
  };
  const bind = (name: ts.BindingName, binding: Binding): void => {
    if (ts.isIdentifier(name)) return void names.set(name.text, binding);
    for (const element of [...name.elements].filter(ts.isBindingElement)) {
      const keys = element.dotDotDotToken ? [] : [(element.propertyName ?? element.name).getText()];
      bind(element.name, { ...binding, path: [...binding.path, ...keys] });
    }
  };

  const loaders = loadersIn(file);
  walk(file, (node) => {
    if (ts.isImportDeclaration(node)) {
      const from = importAt(node.moduleSpecifier);
      const clause = node.importClause;
      if (!clause || !ts.isTypeOnlyImportDeclaration(clause)) loads.push(from.origin);
      if (!clause) add({ ...from, path: [] }, from.specifier, node);
      if (!clause || ts.isTypeOnlyImportDeclaration(clause)) return false;
      if (clause.name) bind(clause.name, { ...from, path: ['default'] });
      const named = clause.namedBindings;
      if (named && ts.isNamespaceImport(named)) bind(named.name, { ...from, path: [] });
      else
        for (const { name, propertyName = name, isTypeOnly } of named?.elements ?? [])
          if (!isTypeOnly) bind(name, { ...from, path: [propertyName.text] });
    }
    if (ts.isExportDeclaration(node) && node.moduleSpecifier && !node.isTypeOnly) {
      const from = importAt(node.moduleSpecifier);
      loads.push(from.origin);
      const named = node.exportClause && ts.isNamedExports(node.exportClause) ? node.exportClause.elements : undefined;
      if (!named) add({ ...from, path: [] }, from.specifier, node);
      for (const { name, propertyName = name, isTypeOnly } of named ?? [])
        if (!isTypeOnly) add({ ...from, path: [propertyName.text] }, name.text, name);
    }
    const loaded = loadOf(node, loaders);
    if (!loaded) return true;
    loads.push(loaded.origin);
    const outer = wrapped(node).parent;
    const value = ts.isAwaitExpression(outer) ? outer : node;
    const { keys, node: chain } = chainFrom(value);
    const [callback] = keys.join() === 'then' && ts.isCallExpression(chain.parent) ? chain.parent.arguments : [];
    if (callback && isFunctionNode(callback) && callback.parameters[0]) bind(callback.parameters[0].name, loaded);
    else if (ts.isVariableDeclaration(chain.parent)) bind(chain.parent.name, { ...loaded, path: keys });
    else add(loaded, loaded.specifier, value);
    return true;
  });

  // `const { unlink } = fs.promises` takes from a module as an import does.
  const aliases = new Set<ts.Node>();
  walk(file, (node) => {
    const binding = isReference(node) && names.get(node.text);
    if (!binding) return;
    const { keys, node: chain } = chainFrom(node);
    if (!ts.isVariableDeclaration(chain.parent) || chain.parent.initializer !== chain) return;
    bind(chain.parent.name, { ...binding, path: [...binding.path, ...keys] });
    if (!(ts.getCombinedModifierFlags(chain.parent) & ts.ModifierFlags.Export)) aliases.add(node);
  });

  walk(file, (node) => {
    const isBase = ts.isExpressionWithTypeArguments(node) && node.parent.getText().startsWith('extends');
    const isType = (ts.isTypeNode(node) && !isBase) || ts.isInterfaceDeclaration(node);
    if (isType || ts.isImportDeclaration(node) || ts.isTypeOfExpression(node)) return false;
    if (!isReference(node) || aliases.has(node)) return true;
    const binding = names.get(node.text);
    if (binding) return void add(binding, node.text, node);
    const { keys, node: chain } = chainFrom(node);
    const fromGlobal = /^(globalThis|window|global|self)$/.test(node.text) ? keys : [node.text, ...keys];
    const path = [fromGlobal.slice(0, 1), fromGlobal.slice(0, 2)].find((each) => EFFECT_GLOBALS.test(each.join('.')));
    if (path && !isLocal(node)) uses.push({ label: path.join('.'), path, node: chain });
    return true;
  });
  return { uses: uses.sort((a, b) => a.node.pos - b.node.pos), loads };
}

function importAt(specifier: ts.Expression): Omit<Binding, 'path'> {
  const origin = specifier as ts.StringLiteral;
  return { specifier: origin.text, origin, via: 'import' };
}

/** The names under which a file has a `require` function. */
function loadersIn(file: ts.SourceFile): Set<string> {
  const names = new Set(['require', 'module.require']);
  if (!file.text.includes('createRequire')) return names;
  walk(file, (node) => {
    if (ts.isVariableDeclaration(node) && node.initializer && makesLoader(node.initializer))
      names.add(node.name.getText());
  });
  return names;
}

function makesLoader(value: ts.Expression): boolean {
  const call = unwrap(value);
  return ts.isCallExpression(call) && /\bcreateRequire$/.test(call.expression.getText());
}

function loadOf(node: ts.Node, loaders: Set<string>): Binding | undefined {
  const [argument] = ts.isCallExpression(node) ? node.arguments : [];
  if (!argument || !ts.isStringLiteralLike(argument)) return undefined;
  const callee = (node as ts.CallExpression).expression;
  const name = callee.getText();
  const isRequire = loaders.has(name) || makesLoader(callee);
  const via = name === 'import' ? name : isRequire ? 'require' : /\bgetBuiltinModule$/.test(name) && 'builtin';
  return via ? { specifier: argument.text, origin: argument, via, path: [] } : undefined;
}

function chainFrom(start: ts.Node): { keys: string[]; node: ts.Node } {
  const keys: string[] = [];
  let node = wrapped(start);
  while (isAccess(node.parent) && node.parent.expression === node && accessedKey(node.parent) !== undefined) {
    keys.push(accessedKey(node.parent)!);
    node = wrapped(node.parent);
  }
  return { keys, node };
}

function isReference(node: ts.Node): node is ts.Identifier {
  if (!ts.isIdentifier(node)) return false;
  const { parent } = node;
  if (ts.isBindingElement(parent) && parent.propertyName === node) return false;
  if (ts.isExportSpecifier(parent))
    return !parent.parent.parent.moduleSpecifier && (parent.propertyName ?? parent.name) === node;
  return (parent as ts.NamedDeclaration).name !== node || ts.isShorthandPropertyAssignment(parent);
}

function isLocal(name: ts.Identifier): boolean {
  const declares = (scope: ts.Node): boolean =>
    (scope as { locals?: Map<string, unknown> }).locals?.has(name.text) ?? false;
  return ts.findAncestor(name, declares) !== undefined;
}
