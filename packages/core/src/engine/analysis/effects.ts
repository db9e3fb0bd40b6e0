import { ts } from 'ts-morph';
import { importedNames, loadedSpecifier } from '../../shared/syntax/names.ts';
import { accessedKey, contains, isAccess, isFunctionNode, walk, wrapped } from '../../shared/syntax/nodes.ts';
import { resolveAlias } from './exports.ts';
import { implementationOf } from './subjects.ts';

const EFFECT_BUILTINS =
  /^(node:)?(fs|fs\/promises|child_process|cluster|net|tls|dgram|dns|dns\/promises|http|https|http2|worker_threads|sqlite)$/;
const EFFECT_PACKAGES =
  /^(axios|got|ky|node-fetch|cross-fetch|ofetch|undici|superagent|ws|pg|postgres|mysql2?|mssql|sqlite3|better-sqlite3|mongodb|mongoose|redis|ioredis|knex|sequelize|nodemailer|stripe|twilio|openai|amqplib|kafkajs|fs-extra|graceful-fs|rimraf|mkdirp|execa|shelljs|cross-spawn|simple-git|@prisma\/client|@(aws-sdk|google-cloud|azure|supabase|sendgrid|octokit)\/[^/]+)(\/|$)/;
/** Members of modules with effects that have no effect themselves. */
export const HARMLESS =
  /^(constants|STATUS_CODES|METHODS|isIP(v[46])?|isAxiosError|AxiosError|HTTPError|ObjectId|Headers|validateHeader\w+|isMainThread)$/;
const EFFECT_GLOBALS = /^(fetch|XMLHttpRequest|WebSocket|EventSource|process\.(exit|kill|chdir|abort))$/;

/** One use of something that can cause an effect. */
export interface EffectUse {
  label: string;
  /** The module as the source names it, and what is imported from it. Absent for a global. */
  module?: { specifier: string; name: string; local: string; isRequired: boolean };
  path: string[];
  /** The whole access chain. */
  node: ts.Node;
}

const usesByFile = new WeakMap<ts.SourceFile, EffectUse[]>();

/** Which effects each function can reach, through any number of the project's other functions. */
export class Effects {
  readonly #checker: ts.TypeChecker;
  readonly #callees = new Map<ts.Node, ts.Node[]>();

  readonly #hasAny: boolean;

  constructor(checker: ts.TypeChecker, program: ts.Program) {
    this.#checker = checker;
    this.#hasAny = program.getSourceFiles().some((file) => !file.isDeclarationFile && this.usesIn(file).length > 0);
  }

  usesIn(file: ts.SourceFile): EffectUse[] {
    if (!usesByFile.has(file)) usesByFile.set(file, findUses(file));
    return usesByFile.get(file)!;
  }

  /** The uses in `file` and in the files of `closure` that load with it. Type-only imports load nothing. */
  usesLoadedBy(file: ts.SourceFile, closure: ts.SourceFile[]): EffectUse[] {
    const loaded = new Set([file]);
    for (const each of loaded) {
      // The target of a `require()` or `import()` is not resolved here, so it could be any file in the closure.
      const next = contains(each, (node) => loadedSpecifier(node)?.startsWith('.') ?? false)
        ? closure
        : this.#importsOf(each);
      for (const other of next) if (closure.includes(other)) loaded.add(other);
    }
    return [...loaded].flatMap((each) => this.usesIn(each));
  }

  #importsOf(file: ts.SourceFile): ts.SourceFile[] {
    return file.statements.flatMap((node) => {
      if (!ts.isImportDeclaration(node) && !ts.isExportDeclaration(node)) return [];
      const isForTypes = ts.isImportDeclaration(node)
        ? node.importClause && ts.isTypeOnlyImportDeclaration(node.importClause)
        : node.isTypeOnly;
      const target = node.moduleSpecifier && this.#checker.getSymbolAtLocation(node.moduleSpecifier)?.valueDeclaration;
      return !isForTypes && target && ts.isSourceFile(target) ? [target] : [];
    });
  }

  reachableFrom(start: ts.Node): EffectUse[] {
    if (!this.#hasAny) return [];
    const seen = new Set([start]);
    for (const node of seen) for (const callee of this.#calleesOf(node)) seen.add(callee);
    const uses = [...seen].flatMap((node) =>
      this.usesIn(node.getSourceFile()).filter((use) => use.node.pos >= node.pos && use.node.end <= node.end),
    );
    return [...new Set(uses)];
  }

  /** Any mention counts as a call, since a function that is passed on may be called later. */
  #calleesOf(node: ts.Node): ts.Node[] {
    let callees = this.#callees.get(node);
    if (callees) return callees;
    this.#callees.set(node, (callees = []));
    walk(node, (inner) => {
      if (ts.isTypeNode(inner) && !ts.isExpressionWithTypeArguments(inner)) return false;
      const mentioned =
        ts.isIdentifier(inner) || ts.isPrivateIdentifier(inner) ? this.#checker.getSymbolAtLocation(inner) : undefined;
      const symbol = mentioned && resolveAlias(this.#checker, mentioned);
      const declaration = symbol?.valueDeclaration;
      if (!declaration || declaration.getSourceFile().isDeclarationFile) return true;
      const implementation = implementationOf(this.#checker, symbol);
      if (ts.isClassLike(declaration))
        callees.push(
          ...declaration.members.filter(
            (member) =>
              ts.isConstructorDeclaration(member) ||
              (ts.isPropertyDeclaration(member) && !(member.initializer && isFunctionNode(member.initializer))),
          ),
        );
      else if (implementation) callees.push(implementation);
      // A module-level client, such as `const db = new Pool()`, carries its effect to whoever uses it.
      else if (
        ts.isVariableDeclaration(declaration) &&
        declaration.initializer &&
        !ts.isObjectLiteralExpression(declaration.initializer) &&
        !ts.findAncestor(declaration, isFunctionNode)
      )
        callees.push(declaration.initializer);
      return true;
    });
    return callees;
  }
}

export function isEffectModule(specifier: string): boolean {
  return EFFECT_BUILTINS.test(specifier) || EFFECT_PACKAGES.test(specifier);
}

function findUses(file: ts.SourceFile): EffectUse[] {
  const names = importedNames(file);
  const uses: EffectUse[] = [];
  walk(file, (node) => {
    if (ts.isImportDeclaration(node) || ts.isTypeNode(node) || ts.isTypeOfExpression(node)) return false;
    const inline = ts.isCallExpression(node) ? loadedSpecifier(node) : undefined;
    if (
      inline !== undefined &&
      isEffectModule(inline) &&
      !ts.findAncestor(node, (outer) =>
        ts.isVariableDeclaration(outer)
          ? true
          : isFunctionNode(outer) || ts.isCallExpression(outer.parent ?? outer)
            ? 'quit'
            : false,
      )
    ) {
      uses.push({
        label: inline,
        module: { specifier: inline, name: 'default', local: inline, isRequired: true },
        path: [],
        node,
      });
    }
    if (
      !ts.isIdentifier(node) ||
      ((node.parent as ts.NamedDeclaration).name === node && !ts.isShorthandPropertyAssignment(node.parent))
    )
      return true;
    if (ts.isBindingElement(node.parent) && node.parent.propertyName === node) return true;
    const path: string[] = [];
    let chain = wrapped(node);
    while (isAccess(chain.parent) && chain.parent.expression === chain && accessedKey(chain.parent) !== undefined) {
      path.push(accessedKey(chain.parent)!);
      chain = wrapped(chain.parent);
    }
    const from = names.get(node.text);
    if (from && isEffectModule(from.specifier) && ![from.name, ...path].some((name) => HARMLESS.test(name))) {
      const shown = [...(from.name === 'default' || from.name === '*' ? [] : [from.name]), ...path];
      uses.push({
        label: `${from.specifier} ${shown.join('.')}`.trim(),
        module: { ...from, local: node.text },
        path,
        node: chain,
      });
    }
    const fromGlobal = /^(globalThis|window|global|self)$/.test(node.text) ? path : [node.text, ...path];
    const effect = [fromGlobal.slice(0, 1), fromGlobal.slice(0, 2)].find((prefix) =>
      EFFECT_GLOBALS.test(prefix.join('.')),
    );
    if (!from && effect && !isLocal(node)) uses.push({ label: effect.join('.'), path: effect, node: chain });
    return true;
  });
  return uses;
}

function isLocal(name: ts.Identifier): boolean {
  const declares = (scope: ts.Node): boolean =>
    (scope as { locals?: Map<string, unknown> }).locals?.has(name.text) ?? false;
  return ts.findAncestor(name, declares) !== undefined;
}
