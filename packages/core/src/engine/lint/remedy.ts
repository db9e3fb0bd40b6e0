import type { ts } from 'ts-morph';
import type { Alias } from '../emit/style.ts';

export interface Site {
  /** The innermost node that holds the finding. */
  node: ts.Node;
  message: string;
  aliases: Alias[];
}

export type NodeEdit = [node: ts.Node, code: string];

/** For each rule, the edits that clear one of its findings, if there are any. */
export type Remedies = [rule: RegExp, remedy: (site: Site) => NodeEdit[] | undefined][];

export function changed(node: ts.Node | undefined, change: (code: string) => string): NodeEdit[] | undefined {
  return node && [[node, change(node.getText())]];
}
