// An app that listens as it loads could not be imported by a test. Its routes work just as well with no port.
import { ts } from 'ts-morph';
import type { Fixture } from '../../shared/print/fixtures.ts';
import { accessedKey, contains } from '../../shared/syntax/nodes.ts';
import { isInFunction } from './flow.ts';
import { loadsIn } from './uses.ts';

/** Their `listen` only starts Node's own, and nothing waits for it. */
const PLAIN_SERVERS = /^(express|koa|connect)$/;

/** What a test file must set before it imports `files`, so that no server of theirs opens a port. */
export function listenStubsFor(files: ts.SourceFile[]): Fixture[] {
  const isListening = (node: ts.Node): boolean =>
    ts.isCallExpression(node) && accessedKey(node.expression) === 'listen' && !isInFunction(node);
  const servesPlainly = files.flatMap(loadsIn).some(({ text }) => PLAIN_SERVERS.test(text));
  return servesPlainly && files.some((file) => file.text.includes('.listen(') && contains(file, isListening))
    ? [{ kind: 'noListening' }]
    : [];
}
