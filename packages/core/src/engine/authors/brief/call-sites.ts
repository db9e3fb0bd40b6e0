import { ts } from 'ts-morph';
import { hasIgnoreComment } from '../../../shared/syntax/ignore.ts';
import { importedNames } from '../../../shared/syntax/names.ts';
import { rootOf, walk } from '../../../shared/syntax/nodes.ts';
import type { Toolchain } from '../../toolchain.ts';
import { textOf } from './excerpts.ts';
import { holderOf } from './holders.ts';

/** Up to this length, the whole function around a call is shown. */
const SHORT_CALLER = 400;
const LONGEST_CALL = 400;

export interface CallSite {
  /** The caller's path within the project. */
  file: string;
  code: string;
}

/** By export of a source, the shortest place where another source calls, constructs or renders it. */
export async function callSitesOf({ project, sources }: Toolchain, source: string): Promise<Map<string, CallSite>> {
  const sites = new Map<string, CallSite>();
  for (const path of await project.importersOf(source)) {
    const file = sources.parsed(path);
    const names = new Map<string, string>();
    for (const [local, { specifier, name }] of importedNames(file))
      if ((await project.graph.resolve([specifier], path)).includes(source))
        names.set(local, name === 'default' ? local : name);
    walk(file, (node) => {
      const callee =
        ts.isCallExpression(node) || ts.isNewExpression(node)
          ? node.expression
          : ts.isJsxOpeningLikeElement(node)
            ? node.tagName
            : undefined;
      const name = callee && names.get(rootOf(callee as ts.Expression).getText());
      const holder = name && !ts.findAncestor(node, hasIgnoreComment) ? holderOf(node) : undefined;
      if (!holder || node.getWidth() > LONGEST_CALL) return;
      const whole = textOf(holder, 'whole');
      const code =
        whole.length <= SHORT_CALLER
          ? whole
          : textOf(holder, 'signature').replace('{ … }', () => `{ … ${node.getText()} … }`);
      if (code.length < (sites.get(name!)?.code.length ?? 2 * LONGEST_CALL))
        sites.set(name!, { file: project.nameOf(path), code });
    });
  }
  return sites;
}
