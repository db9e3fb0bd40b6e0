import type { Draft } from '../../../../shared/jobs/search.ts';
import { printExpr, type PrintScope } from '../../../../shared/print/expressions.ts';
import { printSnapshot } from '../../../../shared/print/literals.ts';
import { isClosed, placesOf, type Expr } from '../../../../shared/program.ts';

/** A shorter value is as quickly read as its name. */
const MIN_LENGTH = 30;

/** What a stub gives that the test then expects, and so should write only once. */
export interface Reply {
  node: Expr;
  /** The object or list that holds its data. */
  data: Expr;
  /** How an expected value spells it. */
  code: string;
}

export function expectedRepliesOf({ program, assertions }: Draft, scope: PrintScope): Reply[] {
  const expected = assertions.map(({ snapshot }) => printSnapshot(snapshot, true)).join('\n');
  const replies = placesOf(program).flatMap(({ node: stub }): Reply[] => {
    const [node] = stub.items;
    if (stub.kind !== 'function' || stub.throws || !node || !isClosed(node)) return [];
    // A cast, or the fields that are assigned to an instance.
    const data = node.kind === 'partial' || node.kind === 'call' ? node.items.at(-1)! : node;
    const code = data.kind === 'object' || data.kind === 'array' ? printExpr(data, scope) : '';
    return code.length >= MIN_LENGTH && expected.includes(code) ? [{ node, data, code }] : [];
  });
  // Of two stubs with equal replies, it is not known which one the code passed on.
  return replies.filter(({ code }) => replies.filter((other) => other.code === code).length === 1);
}

/** An assertion with `name` in place of a reply's data. */
export function withReplyNamed(assertion: string, { code }: Reply, name: string): string {
  return assertion
    .replaceAll(`expect.objectContaining(${code})`, () => name)
    .replaceAll(`.toMatchObject(${code})`, () => `.toEqual(${name})`)
    .replaceAll(code, () => name);
}
