import { ts } from 'ts-morph';
import { resolveAlias } from '../../engine/analysis/exports.ts';
import type { FoundTest } from '../../engine/authors/written/extract.ts';
import { importsIn } from '../../engine/authors/written/imports.ts';
import { namesIn } from '../../engine/authors/written/names.ts';
import { isNamedAfter } from '../../engine/mutation/trials.ts';
import type { Toolchain } from '../../engine/toolchain.ts';
import { parse } from '../../shared/syntax/nodes.ts';

/**
 * The source file that each test is about: that of the import which its blocks name, or the one that its file is named
 * after, or that of the last import which it uses.
 */
export async function homesOf(
  tests: FoundTest[],
  path: string,
  text: string,
  toolchain: Toolchain,
): Promise<(string | undefined)[]> {
  const { project } = toolchain;
  const origins = new Map<string, string>();
  for (const [local, { specifier, name, isType }] of importsIn(parse(path, text))) {
    // An alias may apply only to the files of a tsconfig, which a scratch file is not among.
    const places = isType ? [] : [path, ...(specifier.startsWith('.') ? [] : project.inventory.sources.slice(0, 1))];
    const [file] = (await Promise.all(places.map((from) => project.graph.resolve([specifier], from)))).flat();
    const origin = file && declaringFileOf(file, name, toolchain);
    if (
      origin &&
      project.inventory.sources.includes(origin) &&
      toolchain.sources.instrumented(origin).plan.mutants.length > 0
    )
      origins.set(local, origin);
  }
  const namesake = [...origins.values()].find((source) => isNamedAfter(path, source));
  return tests.map(({ titles, code, setUp, shared }) => {
    const described = titles.flatMap((title) => title.match(/[\p{L}\d_$]+/u) ?? []).find((word) => origins.has(word));
    const [used] = [code, setUp.join('\n'), shared.map((each) => each.code).join('\n')].flatMap((part) =>
      [...namesIn(path, part)].flatMap((name) => origins.get(name) ?? []).reverse(),
    );
    return origins.get(described ?? '') ?? namesake ?? used;
  });
}

/** An index file only passes on what others declare. */
function declaringFileOf(file: string, name: string, { project, compiler, sources }: Toolchain): string {
  const mayPassOn = /\.[cm]?[jt]sx?$/.test(file) && sources.parsed(file).statements.some(ts.isExportDeclaration);
  if (!mayPassOn) return file;
  const program = compiler.program(project.tsconfigs.ownerOf(file)?.path, [file]);
  const checker = program.getTypeChecker();
  const module = checker.getSymbolAtLocation(program.getSourceFile(file)!);
  const symbol = module && checker.tryGetMemberInModuleExports(name, module);
  return (symbol && resolveAlias(checker, symbol).valueDeclaration?.getSourceFile().fileName) ?? file;
}
