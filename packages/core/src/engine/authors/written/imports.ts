// The skeleton imports only the names that it gave, so each use of an import is renamed to one of those.
import { isBuiltin } from 'node:module';
import { posix } from 'node:path';
import { ts } from 'ts-morph';
import { isInstalled } from '../../../shared/manifest.ts';
import { printString } from '../../../shared/print/literals.ts';
import type { Import } from '../../../shared/program.ts';
import { importedNames } from '../../../shared/syntax/names.ts';
import { parse } from '../../../shared/syntax/nodes.ts';
import type { Skeleton } from '../../emit/skeleton.ts';
import { isImport } from './extract.ts';
import { isReference, localNamesIn, replacing } from './names.ts';
import type { Binding, TestScope } from './scope.ts';

const RUNNER_NAME = /^(it|test|describe|expect|vi|(before|after)(Each|All))$/;

/** By local name. */
export type WrittenImports = Map<string, { specifier: string; name: string; isType: boolean }>;

export interface ImportContext {
  skeleton: Skeleton;
  scope: TestScope;
  imports: WrittenImports;
  /** The project file that each specifier of the text names. */
  files: ReadonlyMap<string, string | undefined>;
  /** Where the text stands, which its relative specifiers start from. */
  path: string;
}

export function importsIn(file: ts.SourceFile): WrittenImports {
  const code = file.statements
    .filter(isImport)
    .map((statement) => statement.getText())
    .join('\n');
  const values = importedNames(parse(file.fileName, code));
  const all = importedNames(
    parse(file.fileName, code.replace(/(?<=^import\s|[{,])\s*type\s+(?=[\w$*{])(?!as\b|from\b)/gm, ' ')),
  );
  return new Map(
    [...all].map(([local, { specifier, name }]) => [local, { specifier, name, isType: !values.has(local) }]),
  );
}

/** The test with the skeleton's names, and what is wrong if it uses an import that cannot be had. */
export function withImports(code: string, context: ImportContext): { code: string; fault?: string } {
  const { skeleton, scope, imports, files, path } = context;
  const locals = localNamesIn(parse(skeleton.testFile, code));
  const isFree = (node: ts.Node): node is ts.Identifier =>
    isReference(node) &&
    !locals.has(node.text) &&
    !RUNNER_NAME.test(node.text) &&
    !skeleton.mockTargets.some(({ name }) => name === node.text);
  let fault: string | undefined;

  function checkInClone(specifier: string, file: string): void {
    if (!scope.isSource(file) && scope.isLocalOnly(file))
      fault ??= `it imports '${specifier}', which is git-ignored or outside the workspace, so a fresh clone lacks it`;
  }

  function bindingOf(local: string, member?: string): Binding | undefined {
    const imported = imports.get(local);
    if (!imported) {
      const known = scope.bindings.get(local);
      // Another file's export must not hide a global such as `Error`.
      return known && (known.of.from === skeleton.source || !(local in globalThis)) ? known : undefined;
    }
    const { specifier, name: written, isType } = imported;
    const [file, name] = [files.get(specifier), member ?? written];
    const isRelative = specifier.startsWith('.');
    if (file !== undefined && isRelative) checkInClone(specifier, file);
    if (
      file !== undefined ||
      isBuiltin(specifier) ||
      (!isRelative && isInstalled(packageOf(specifier), skeleton.testFile))
    ) {
      const from = file !== undefined && (isRelative || scope.isSource(file)) ? file : specifier;
      const known = [...scope.bindings.values()].find(({ of }) => of.from === from && of.name === name);
      return known ?? { of: { from, name, local: member ?? local }, isType };
    }
    // A model often gets just the path wrong.
    const meant = isRelative
      ? (scope.bindings.get(name === 'default' ? local : name) ??
        (name === 'default' ? scope.defaultExport : undefined))
      : undefined;
    if (!meant)
      fault ??= `it imports ${local} from '${specifier}', which is neither a file of the project nor an installed package`;
    return meant;
  }

  const renamed = replacing(skeleton.testFile, code, (node) => {
    if (isDynamicSpecifier(node)) {
      if (!node.text.startsWith('.')) {
        const aliased = files.get(node.text);
        return aliased && scope.isSource(aliased) ? printString(skeleton.specifierOf(aliased)) : undefined;
      }
      const file = posix.join(posix.dirname(path), node.text);
      checkInClone(node.text, file);
      const relative = posix.relative(posix.dirname(skeleton.testFile), file);
      return printString(relative.startsWith('.') ? relative : `./${relative}`);
    }
    const owner = ts.isPropertyAccessExpression(node) && isFree(node.expression) ? node.expression.text : '';
    const isOfModule = imports.get(owner)?.name === '*' && imports.get(owner)!.specifier.startsWith('.');
    const binding = isOfModule
      ? bindingOf(owner, (node as ts.PropertyAccessExpression).name.text)
      : isFree(node)
        ? bindingOf(node.text)
        : undefined;
    if (!binding || (binding.isType && !skeleton.isTyped)) return undefined;
    return binding.isType && scope.isStrictAboutTypes ? inlineType(binding.of, skeleton) : skeleton.nameOf(binding.of);
  });
  return { code: renamed, fault };
}

export function isDynamicSpecifier(node: ts.Node): node is ts.StringLiteralLike {
  return ts.isStringLiteralLike(node) && node.parent.getText().startsWith('import(');
}

function packageOf(specifier: string): string {
  return specifier.split('/', specifier.startsWith('@') ? 2 : 1).join('/');
}

/** A type as `import('./a').A`, since the skeleton imports only values. A dummy name gets the specifier from it. */
function inlineType(of: Import, skeleton: Skeleton): string {
  const local = skeleton.nameOf({ ...of, local: `__${of.local}` });
  const line = skeleton.importsFor(local).find((each) => each.local === local);
  return line ? `import(${printString(line.specifier)}).${of.name}` : of.local;
}
