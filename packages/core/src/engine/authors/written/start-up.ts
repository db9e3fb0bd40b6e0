import { ts } from 'ts-morph';
import type { Fixture } from '../../../shared/print/fixtures.ts';
import { parse, walk } from '../../../shared/syntax/nodes.ts';
import { methodCallOf } from '../../emit/dialect.ts';
import { withStubbedGlobals } from '../../gate/globals.ts';
import { callIn } from './extract.ts';

/** The variables and globals that some code sets in `vi.hoisted`, or as a generated file does for other runners, before any module loads. */
export function startUpIn(path: string, text: string): Fixture[] {
  const early = parse(path, text).statements.flatMap((each) => {
    const callee = callIn(each)?.expression.getText();
    return callee === 'vi.hoisted' ? each.getText() : callee === 'stubEnv' ? `vi.${each.getText()}` : [];
  });
  const fixtures: Fixture[] = [];
  walk(parse(path, withStubbedGlobals(path, early.join('\n'))), (node) => {
    const { method, args: [name, value] = [] } = methodCallOf(node) ?? {};
    if (!name || !value || !ts.isStringLiteralLike(name)) return;
    if (method === 'stubGlobal') fixtures.push({ kind: 'global', name: name.text, value: value.getText() });
    if (method === 'stubEnv' && ts.isStringLiteralLike(value))
      fixtures.push({ kind: 'variable', name: name.text, value: value.text });
  });
  return fixtures;
}
