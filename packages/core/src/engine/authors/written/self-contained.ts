import { ts } from 'ts-morph';
import { freeNamesIn } from '../../../shared/syntax/names.ts';
import { contains, isAssignment, isUpdate, parse } from '../../../shared/syntax/nodes.ts';
import { declaredNames, type FoundTest, type SharedCode } from './extract.ts';

/** The skeleton's hooks do these for any test that needs them. */
const USUAL_CLEAN_UP = /^(vi\.((restore|reset|clear)All\w+|unstubAll\w+|useRealTimers)|cleanup)\(\);?$/;

/**
 * A test's statements with the helpers that it uses and the hooks around it, so that it can be judged alone.
 * `reword` is applied to each piece. `isGiven` says which names the test file has, so that a copy of one is dropped.
 */
export function selfContained(
  { shared, setUp, tearDown }: FoundTest,
  statements: string,
  path: string,
  { reword, isGiven }: { reword(code: string): string; isGiven(name: string): boolean },
): string {
  const steps = (codes: string[]): string[] => codes.map(reword).filter((code) => !USUAL_CLEAN_UP.test(code));
  const [before, body, after] = [steps(setUp), reword(statements), steps(tearDown)];
  const own = parse(path, body).statements.flatMap(declaredNames);
  const offered = shared
    .filter(({ names }) => !names.some((name) => isGiven(name) || own.includes(name)))
    .map(({ names, code }) => ({ names, code: reword(code) }));
  const used = new Set([[...before, body, ...after].join('\n')]);
  for (const code of used) {
    const free = freeNamesIn(path, code);
    for (const each of offered) if (each.names.some((name) => free.has(name))) used.add(each.code);
  }
  const needed = offered.filter(({ code }) => used.has(code));
  const rest = after.length > 0 ? `try {\n${body}\n} finally {\n${after.join('\n')}\n}` : body;
  // In a style without semicolons, a piece may run on into the next.
  return [
    ...withConstants(needed, before, rest, path).map((code) => (/[;}]$/.test(code) ? code : `${code};`)),
    rest,
  ].join('\n');
}

/** A `let` that only a hook assigns becomes a constant there, and goes if nothing reads it. */
function withConstants(shared: SharedCode[], setUp: string[], rest: string, path: string): string[] {
  const [declarations, steps] = [shared.map(({ code }) => code), [...setUp]];
  for (const [index, { names, code }] of [...shared.entries()].reverse()) {
    const head = /^let\s+([\w$]+\s*(?::(?:[^=;]|=>)+)?);?$/.exec(code)?.[1];
    const at = steps.findIndex((step) => step.startsWith(`${names[0]} = `));
    const others = [...declarations.toSpliced(index, 1), ...steps.toSpliced(at, 1), rest].join('\n');
    const assigns = (node: ts.Node): boolean =>
      (isAssignment(node) ? node.left : isUpdate(node) ? node.operand : undefined)?.getText() === names[0];
    if (!head || names.length > 1 || at === -1 || contains(parse(path, others), assigns)) continue;
    const value = steps[at]!.slice(`${names[0]} = `.length);
    steps[at] = freeNamesIn(path, others).has(names[0]!)
      ? `const ${head} = ${value}`
      : /^[\w$.]+\(|^await /.test(value)
        ? value
        : '';
    declarations[index] = '';
  }
  return [...declarations, ...steps].filter(Boolean);
}
