import { ts } from 'ts-morph';
import { FileProblem } from '../../shared/file-problem.ts';
import { isWithin } from '../../shared/paths.ts';
import { parse, walk } from '../../shared/syntax/nodes.ts';
import type { Project } from './project.ts';

/** Why a source cannot load in a fresh clone, if so. A mock would not help: its path would not resolve there. */
export async function ignoredImportOf(project: Project, source: string): Promise<FileProblem | undefined> {
  const { graph, files, ignored } = project;
  const isIgnored = (path: string): boolean => ignored.some((each) => isWithin(each, path));
  if (!(await graph.closureOf([source])).some(isIgnored)) return undefined;
  const needed = new Set([source]);
  for (const importer of needed) {
    for (const path of await graph.resolve(neededBy(importer, files.read(importer) ?? ''), importer)) {
      if (isIgnored(path))
        return new FileProblem(
          'NEEDS_IGNORED_FILE',
          `${importer === source ? 'It' : `It loads ${project.nameOf(importer)}, which`} imports the git-ignored ${project.nameOf(path)}, so its tests would fail in a fresh clone.`,
          `Have ${project.nameOf(importer)} take those values from \`process.env\` or as arguments, or commit the file if it holds nothing private.`,
        );
      needed.add(path);
    }
  }
  return undefined;
}

/** The specifiers that a file imports, but for types and for a `require` that may fail. */
function neededBy(path: string, text: string): string[] {
  const found: (ts.Node | undefined)[] = [];
  walk(parse(path, text), (node) => {
    if (ts.isImportDeclaration(node) && !node.importClause?.isTypeOnly) found.push(node.moduleSpecifier);
    else if (ts.isExportDeclaration(node) && !node.isTypeOnly) found.push(node.moduleSpecifier);
    else if (ts.isExternalModuleReference(node)) found.push(node.expression);
    else if (ts.isCallExpression(node)) {
      const callee = node.expression.getText();
      if (callee === 'import' || (callee === 'require' && !ts.findAncestor(node, ts.isTryStatement)))
        found.push(node.arguments[0]);
    }
  });
  return found.flatMap((node) => (node && ts.isStringLiteralLike(node) ? [node.text] : []));
}
