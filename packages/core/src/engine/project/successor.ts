import { posix } from 'node:path';
import { ts } from 'ts-morph';
import { importedNames } from '../../shared/syntax/names.ts';
import { parse, walk } from '../../shared/syntax/nodes.ts';
import { generatedBlocksOf } from '../emit/test-file.ts';
import { mayMean } from '../pool/former-imports.ts';

export interface Orphan {
  path: string;
  text: string;
  oldSource: string;
  /** The files that its imports still lead to. An editor may have mended the one of its source. */
  imports: string[];
}

export interface UntestedSource {
  path: string;
  text: string;
  /** The orphan is where its tests would go. */
  isClaimant: boolean;
}

/** The source that declares the most of what an orphan tests, and at least half. A tie is no answer. */
export function successorOf(orphan: Orphan, sources: UntestedSource[]): string | undefined {
  const file = parse(orphan.path, orphan.text);
  const imports = [...importedNames(file)];
  const isOld = (specifier: string): boolean => mayMean(specifier, orphan.path, orphan.oldSource);
  const isMended = !imports.some(([, { specifier }]) => isOld(specifier));
  const titles = generatedBlocksOf(file).map(({ title }) => title);
  const imported = imports.filter(([local, { specifier }]) => (isMended ? titles.includes(local) : isOld(specifier)));
  const named = imported.flatMap(([, { name }]) => (name === '*' || name === 'default' ? [] : name));
  // A default export goes by its own name, which is the title of its block.
  const subjects = named.length > 0 ? named : titles;

  const stemOf = (path: string): string => posix.parse(path).name;
  const ranked = sources
    .map(({ path, text, isClaimant }) => {
      const declared = subjects.some((name) => text.includes(name)) ? namesDeclaredIn(parse(path, text)) : new Set();
      const share = subjects.filter((name) => declared.has(name)).length / subjects.length;
      const isImported = isMended && orphan.imports.includes(path);
      const hasSameName = stemOf(path) === stemOf(orphan.oldSource);
      const isAnonymous = named.length === 0 && (hasSameName || isClaimant) && /\bexport default\b/.test(text);
      const hints = [isClaimant, isImported, hasSameName].filter(Boolean).length;
      const fits = (share >= 0.5 || isAnonymous) && (!isMended || isImported || isClaimant);
      return { path, rank: fits ? 1 + share + hints : 0 };
    })
    .sort((a, b) => b.rank - a.rank);
  return ranked[0] && ranked[0].rank > (ranked[1]?.rank ?? 0) ? ranked[0].path : undefined;
}

/** The names that a module declares and exports. */
function namesDeclaredIn(file: ts.SourceFile): Set<string> {
  const names = new Set<string>();
  const isCommonJs = !ts.isExternalModule(file);
  walk(file, (node) => {
    if (ts.isImportDeclaration(node) || ts.isBlock(node) || (ts.isExportDeclaration(node) && node.moduleSpecifier))
      return false;
    if (!ts.isIdentifier(node)) return true;
    const { parent } = node;
    const isName = (parent as ts.NamedDeclaration).name === node;
    const isExported =
      isCommonJs ||
      ts.isExportSpecifier(parent) ||
      ts.getCombinedModifierFlags(parent as ts.Declaration) & ts.ModifierFlags.Export;
    if ((isName && isExported) || ts.isExportAssignment(parent)) names.add(node.text);
    return true;
  });
  return names;
}
