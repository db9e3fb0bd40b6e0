import { existsSync } from 'node:fs';
import { isAbsolute, posix } from 'node:path';
import MagicString from 'magic-string';
import { ts } from 'ts-morph';
import type { DevEnvironment } from 'vite';
import { formatOf } from '../../shared/component-files.ts';
import { createSourceFile } from '../../shared/syntax/components.ts';
import { formerPath, isFormer, unmarked } from '../../shared/former-version.ts';
import { isGeneratedFile } from '../../shared/marks.ts';
import { walk } from '../../shared/syntax/nodes.ts';

/** Vite leaves a URL alone, but may refuse a path that is not on disk. */
const STAND_IN = /["']\/\/testwright-former\/(\d+)["']/g;

/** Transforms a former module so that it imports the former version of whatever has one in `overlay`. */
export async function transformFormer(
  environment: DevEnvironment,
  overlay: ReadonlyMap<string, string>,
  path: string,
  code: string,
  transform: (code: string) => Promise<string>,
): Promise<string> {
  const edited = new MagicString(code);
  const targets: string[] = [];
  for (const { start, end, specifier } of specifiersIn(path, code)) {
    const target = await formerTarget(environment, overlay, specifier, path);
    if (target) edited.update(start, end, `"//testwright-former/${targets.push(target) - 1}"`);
  }
  const transformed = await transform(edited.toString());
  return transformed.replace(STAND_IN, (_, index: string) => JSON.stringify(targets[Number(index)]));
}

/** Whether `specifier` could mean `path`, judged by its text, since a deleted file no longer resolves. */
export function mayMean(specifier: string, importer: string, path: string): boolean {
  const stemOf = (each: string): string => each.replace(/\.([cm]?[jt]sx?|json)$/, '').replace(/\/(index)?$/, '');
  if (specifier.startsWith('.')) return stemOf(posix.join(posix.dirname(importer), specifier)) === stemOf(path);
  const afterAlias = /^[^/]*(\/.+)/.exec(specifier)?.[1];
  return afterAlias !== undefined && stemOf(path).endsWith(stemOf(afterAlias));
}

async function formerTarget(
  { pluginContainer }: DevEnvironment,
  overlay: ReadonlyMap<string, string>,
  specifier: string,
  importer: string,
): Promise<string | undefined> {
  const resolved = await pluginContainer.resolveId(specifier, unmarked(importer)).catch(() => null);
  if (resolved && overlay.has(formerPath(resolved.id))) return formerPath(resolved.id);
  const isThere = resolved && (resolved.external || !isAbsolute(resolved.id) || existsSync(resolved.id));
  if (specifier.startsWith('node:') || (isThere && !specifier.startsWith('.'))) return undefined;
  return [...overlay.keys()].find(
    (path) => isFormer(path) && !existsSync(unmarked(path)) && mayMean(specifier, importer, unmarked(path)),
  );
}

function specifiersIn(path: string, code: string): { start: number; end: number; specifier: string }[] {
  if (!/\.[cm]?[jt]sx?$/.test(path) && !formatOf(path)) return [];
  const file = createSourceFile(path, code, { languageVersion: ts.ScriptTarget.Latest }, false);
  const found: ts.StringLiteralLike[] = [];
  // In a generated test, the pipeline goes on to turn `require` into an import.
  const isGenerated = isGeneratedFile(code);
  const isLoader = (callee: ts.Expression): boolean =>
    callee.kind === ts.SyntaxKind.ImportKeyword ||
    (isGenerated && ts.isIdentifier(callee) && callee.text === 'require');
  walk(file, (node) => {
    const named =
      ts.isImportDeclaration(node) || ts.isExportDeclaration(node)
        ? node.moduleSpecifier
        : ts.isCallExpression(node) && isLoader(node.expression)
          ? node.arguments[0]
          : undefined;
    if (named && ts.isStringLiteralLike(named)) found.push(named);
  });
  return found.map((node) => ({ start: node.getStart(file), end: node.end, specifier: node.text }));
}
