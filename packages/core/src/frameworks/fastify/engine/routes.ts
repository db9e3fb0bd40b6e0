import { ts } from 'ts-morph';
import { definitionOf } from '../../../engine/analysis/definitions.ts';
import { importedNames } from '../../../shared/syntax/names.ts';
import { isFunctionNode, type FunctionNode } from '../../../shared/syntax/nodes.ts';
import { partNamed } from '../../http/engine/requests.ts';
import { METHODS, RouteReader, type Registration } from '../../http/engine/routes.ts';

const REQUEST_HOOK = /^(onRequest|preParsing|preValidation|preHandler)$/;

/** The function of a plugin, which `fastify-plugin` may have wrapped. */
export function pluginAt(checker: ts.TypeChecker, value: ts.Node): FunctionNode | undefined {
  const node = ts.isExpression(value) ? definitionOf(checker, value) : value;
  if (ts.isCallExpression(node)) {
    const isWrapper =
      importedNames(node.getSourceFile()).get(node.expression.getText())?.specifier === 'fastify-plugin';
    return isWrapper && node.arguments[0] ? pluginAt(checker, node.arguments[0]) : undefined;
  }
  const [first] = isFunctionNode(node) ? node.parameters : [];
  if (!first) return undefined;
  const type = checker.getTypeAtLocation(first);
  const isInstance =
    type.flags & ts.TypeFlags.Any ? first.name.getText() === 'fastify' : type.symbol?.name === 'FastifyInstance';
  return isInstance ? (node as FunctionNode) : undefined;
}

export function routeReader(checker: ts.TypeChecker): RouteReader {
  return new RouteReader(checker, {
    chained: /^(get|post|put|patch|delete|all|route|register|addHook|decorate\w*|withTypeProvider|set\w+)$/,
    kindOf(call) {
      const text = call.expression.getText();
      const from = importedNames(call.getSourceFile()).get(text);
      return (from?.specifier === 'fastify' && /^(default|fastify)$/.test(from.name)) ||
        /^require\(['"]fastify['"]\)$/.test(text)
        ? 'app'
        : undefined;
    },
    mountedAt: (step) => pluginAt(checker, step)?.parameters[0],
    registrationOf({ name, args }, reader): Registration | undefined {
      if (name === 'register')
        return { path: reader.textOf(reader.entriesOf(args[1]).get('prefix')), steps: args.slice(0, 1) };
      if (name === 'addHook')
        return REQUEST_HOOK.test(reader.textOf(args[0]) ?? '') ? { steps: args.slice(1) } : undefined;
      if (name !== 'route' && !METHODS.test(name)) return undefined;
      const options = reader.entriesOf(args[name === 'route' ? 0 : 1]);
      const method = name === 'route' ? reader.textOf(options.get('method'))?.toLowerCase() : name;
      const path = reader.textOf(name === 'route' ? options.get('url') : args[0]);
      const handler = options.get('handler') ?? (args.length > 1 ? args.at(-1) : undefined);
      if (!method || path === undefined || !handler) return undefined;
      const hooks = [...options].flatMap(([key, hook]) =>
        !REQUEST_HOOK.test(key) ? [] : ts.isArrayLiteralExpression(hook) ? hook.elements : [hook],
      );
      const schemas = [...reader.entriesOf(options.get('schema'))].flatMap(([key, schema]) =>
        partNamed(key) ? [[partNamed(key)!, schema] as const] : [],
      );
      return { method, path, steps: [...hooks, handler], schemas: Object.fromEntries(schemas) };
    },
  });
}
