// A plugin puts functions on what it is given: `schema.statics.paginate = ...` or `schema.pre('save', ...)`.
import { ts } from 'ts-morph';
import type { ModulePlan } from '../../shared/mutation-plan.ts';
import { isJavaScript } from '../../shared/paths.ts';
import { printAccess, printEntries } from '../../shared/print/literals.ts';
import { isAssignment, isFunctionNode, type FunctionNode } from '../../shared/syntax/nodes.ts';
import { callbacksIn, callbackSubject, mentions } from './callbacks.ts';
import { definitionOf, valueOf } from './definitions.ts';
import { identifierFor } from './exports.ts';
import type { ShapeTable } from './shapes.ts';
import type { FoundSubject } from './subjects.ts';

/** A statement of a plugin that assigns to a member of its host, or calls one. */
interface Attachment {
  keys: string[];
  value?: ts.Expression;
  call?: ts.CallExpression;
}

/** Subjects for the functions that `found` attaches to its first argument. Tests get each by running it on a stand-in. */
export function attachedBy(
  table: ShapeTable,
  plan: ModulePlan,
  { subject, declaration }: FoundSubject,
): FoundSubject[] {
  const { checker } = table;
  const plugin = subject.use === 'call' && subject.target ? pluginAt(checker, declaration) : undefined;
  const host = plugin?.parameters[0]?.name;
  if (!plugin || !host || !ts.isIdentifier(host) || !ts.isBlock(plugin.body)) return [];
  const attachments = plugin.body.statements.flatMap((statement) => attachmentAt(statement, host.text) ?? []);
  const calls = attachments.filter(({ call }) => call);

  const callbacks = attachments.flatMap((attachment) => {
    const { keys, value, call } = attachment;
    if (call) {
      const [label] = call.arguments.filter(ts.isStringLiteralLike);
      return callbacksIn(checker, call).map(({ node, path: [position, ...inner], name }) => ({
        node,
        title: name ?? [keys.at(-1), ...(label ? [label.text] : [])].join(' '),
        place: `calls[${calls.indexOf(attachment)}]?.[${position}]${inner.map((key) => printAccess(key)).join('')}`,
      }));
    }
    const node = definitionOf(checker, value!);
    return isFunctionNode(node) ? [{ node, title: keys.join('.'), place: [host.text, ...keys].join('.') }] : [];
  });

  const bodyFor = (place: string, install: string, isTyped: boolean): string =>
    [
      ...(calls.length > 0 ? [`const calls${isTyped ? ': any[][]' : ''} = [];`] : []),
      `const ${host.text}${isTyped ? ': any' : ''} = ${standInFor(attachments, isTyped)};`,
      isTyped ? `Reflect.apply(${install}, undefined, [${host.text}]);` : `${install}(${host.text});`,
      `return ${place};`,
    ].join('\n');
  // One that goes on to use the plugin's arguments would need more than the stand-in has.
  const isFree = (node: FunctionNode): boolean =>
    node.getSourceFile() === plugin.getSourceFile() &&
    !plugin.parameters.some(({ name }) => mentions(node.body, name.getText()));
  const isTyped = !isJavaScript(plugin.getSourceFile().fileName);
  return callbacks
    .filter(({ node }) => isFree(node))
    .map(({ node, title, place }) => {
      const name = identifierFor(`get-${title.replace(/\W+/g, '-')}`);
      return callbackSubject(table, plan, {
        node,
        titles: [...subject.titles, title],
        source: {
          kind: 'snippet',
          run: `(install) => {\n${bodyFor(place, 'install', false)}\n}`,
          print: `${name}()`,
          declaration: `function ${name}() {\n${bodyFor(place, '$0', isTyped)}\n}`,
          items: [subject.target!],
        },
      });
    });
}

/** A function, or one that a helper only marks, as `fp(plugin)` does. */
function pluginAt(checker: ts.TypeChecker, declaration: ts.Node): FunctionNode | undefined {
  if (isFunctionNode(declaration)) return declaration;
  const value = valueOf(checker, declaration);
  const [first] = value && ts.isCallExpression(value) ? value.arguments : [];
  const node = first && definitionOf(checker, first);
  return node && isFunctionNode(node) ? node : undefined;
}

function attachmentAt(statement: ts.Statement, host: string): Attachment | undefined {
  if (!ts.isExpressionStatement(statement)) return undefined;
  const { expression } = statement;
  const call = ts.isCallExpression(expression) ? expression : undefined;
  const member = isAssignment(expression) ? expression.left : call?.expression;
  const [root, ...keys] = member?.getText().split('.') ?? [];
  if (root !== host || keys.length === 0 || !keys.every((key) => /^\w+$/.test(key))) return undefined;
  return { keys, call, value: isAssignment(expression) ? expression.right : undefined };
}

/** Code for an object on which each of these can be done. */
function standInFor(attachments: Attachment[], isTyped: boolean): string {
  const needed = attachments.filter(({ keys, call }) => call || keys.length > 1);
  const entries = [...new Set(needed.map(({ keys }) => keys[0]!))].map((key): [string, string] => {
    const inner = needed.filter(({ keys }) => keys[0] === key).map((each) => ({ ...each, keys: each.keys.slice(1) }));
    const isCalled = inner.some(({ keys }) => keys.length === 0);
    return [
      key,
      isCalled ? `(...args${isTyped ? ': unknown[]' : ''}) => calls.push(args)` : standInFor(inner, isTyped),
    ];
  });
  return printEntries(entries);
}
