import { ts } from 'ts-morph';
import { parse } from '../../shared/syntax/nodes.ts';
import type { ImportLine } from './imports.ts';

export interface Translation {
  code: string;
  /** The first feature in it that the runner lacks, or has only in a weaker form. */
  lacks?: string;
}

/** How one test file is worded. Authors and the skeleton write for Vitest, and the gate judges the translation. */
export interface Dialect {
  /** `mocks` are the names of the skeleton's mock functions. */
  translate(code: string, mocks: string[]): Translation;
  /** A translated test with its assertions as `expect` calls again, which `update` can re-record. */
  withExpects?(code: string): string;
  /** Those of the runner's own names that are among `used` and must be imported. */
  importsFor(used: Set<string>): ImportLine[];
  /** The comment by which a file asks for a test environment. */
  pragmaFor(environment: string): string;
  /** The top-level statements by which a file that holds `code` stands up to the project's config. They come first. */
  prologueFor?(code: string): string[];
  /** The type library that declares the runner's names, if the file uses them as globals and a tsconfig may lack it. */
  globalTypes?: string;
  /** It is the language that authors write. */
  isVerbatim?: true;
  /** For a runner that cannot hoist code above imports: an expression that loads a module where it stands. */
  importInPlace?(specifier: string): string;
  /** A module mock is not hoisted, so it serves only the modules that are loaded in place. */
  mocksInPlace?: boolean;
  /** It finds Node's modules only by their bare names. */
  lacksNodePrefix?: boolean;
  hasTables: boolean;
  /** Its files load modules with `require`. */
  isCommonJs: boolean;
}

export const TEST_NAMES = ['afterAll', 'afterEach', 'beforeAll', 'beforeEach', 'describe', 'it', 'test'];

export function namedImports(specifier: string, names: string[], used: Set<string>): ImportLine[] {
  return names.filter((name) => used.has(name)).map((name) => ({ specifier, name, local: name }));
}

export function vitestDialect(usesGlobals: boolean): Dialect {
  return {
    translate: (code) => ({ code }),
    importsFor: (used) => (usesGlobals ? [] : namedImports('vitest', [...TEST_NAMES, 'expect', 'vi'], used)),
    pragmaFor: (environment) => `// @vitest-environment ${environment}`,
    globalTypes: usesGlobals ? 'vitest/globals' : undefined,
    isVerbatim: true,
    hasTables: true,
    isCommonJs: false,
  };
}

export interface Rewriter {
  /** A node's text, with the rule applied to it and to all within it. */
  print(node: ts.Node): string;
  lack(what: string): undefined;
}

/** Applies `rule` from the top down. A node for which it gives nothing keeps its own text around its children's. */
export function rewrite(
  path: string,
  code: string,
  rule: (node: ts.Node, rewriter: Rewriter) => string | undefined,
): Translation {
  let lacks: string | undefined;
  const rewriter: Rewriter = { print, lack: (what) => void (lacks ??= what) };
  function print(node: ts.Node): string {
    const replacement = rule(node, rewriter);
    if (replacement !== undefined) return replacement;
    let [text, position] = ['', ts.isSourceFile(node) ? 0 : node.getStart()];
    ts.forEachChild(node, (child) => {
      text += code.slice(position, child.getStart()) + print(child);
      position = child.end;
    });
    return text + code.slice(position, node.end);
  }
  return { code: print(parse(path, code)), lacks };
}

/** Reads `owner.method(...)`. */
export function methodCallOf(
  node: ts.Node,
): { owner: ts.Expression; method: string; args: ts.Expression[] } | undefined {
  return ts.isCallExpression(node) && ts.isPropertyAccessExpression(node.expression)
    ? { owner: node.expression.expression, method: node.expression.name.text, args: [...node.arguments] }
    : undefined;
}
