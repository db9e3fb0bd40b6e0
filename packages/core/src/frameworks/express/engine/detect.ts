import { ts } from 'ts-morph';
import { valueOf } from '../../../engine/analysis/definitions.ts';
import { resolveAlias } from '../../../engine/analysis/exports.ts';
import type { SplitSubjects } from '../../../engine/analysis/split-subjects.ts';
import type { FoundSubject } from '../../../engine/analysis/subjects.ts';
import { blank, memberOf, UsageReader } from '../../../engine/analysis/usage-reader.ts';
import type { DetectionContext } from '../../../engine/seams/framework.ts';
import type { Signature } from '../../../shared/facts.ts';
import { isInstalled } from '../../../shared/manifest.ts';
import type { Import } from '../../../shared/program.ts';
import { importedNames } from '../../../shared/syntax/names.ts';
import { isAccess, isFunctionNode, unwrap, walk, type FunctionNode } from '../../../shared/syntax/nodes.ts';
import { Guards } from '../../http/engine/guards.ts';
import { routeFor } from '../../http/engine/requests.ts';
import { returnedBy } from '../../../engine/analysis/returns.ts';
import { METHODS, RouteReader, type RouterApi } from '../../http/engine/routes.ts';
import { routeSubjects, type RouteUsage, type Served } from '../../http/engine/subjects.ts';

export const SUPERTEST: Import = { from: 'supertest', name: 'default', local: 'request' };

/** What Express, Node and the usual middleware put on every request. */
const OWN_MEMBERS =
  /^(app|base[uU]rl|body|fresh|host(name)?|ips?|method|originalUrl|params|path|protocol|query|res|route|secure|subdomains|xhr|accepts\w*|get|header|is|range|headers|url|socket|connection|on|once|pipe|http\w+)$/;

const API: RouterApi = {
  chained: /^(get|post|put|patch|delete|all|use|route)$/,
  kindOf(call) {
    const callee = unwrap(call.expression);
    const text = callee.getText();
    if (/^require\(['"]express['"]\)\.Router$/.test(text)) return 'router';
    if (!/^\w+(\.Router)?$/.test(text)) return undefined;
    const from = importedNames(call.getSourceFile()).get(text.split('.')[0]!);
    if (from?.specifier !== 'express') return undefined;
    return isAccess(callee) || from.name === 'Router' ? 'router' : from.name === 'default' ? 'app' : undefined;
  },
  registrationOf({ name, args, before }, reader) {
    const own = reader.textOf(args[0]);
    const steps = args.slice(own === undefined ? 0 : 1);
    if (name === 'use') return { path: own, steps };
    const path = own ?? reader.textOf(before.find((link) => link.name === 'route')?.args[0]);
    return METHODS.test(name) && path !== undefined && steps.length > 0 ? { method: name, path, steps } : undefined;
  },
};

/** Finds routers and apps, whether exported ready-made or by a factory, and handlers that a helper has wrapped. */
export function subjectsIn(context: DetectionContext): SplitSubjects {
  const { table, loaded } = context;
  const { checker } = table;
  const reader = new RouteReader(checker, API);
  const usageOf = (handlers: FunctionNode[]): RouteUsage => {
    const request = blank();
    const assigned = new Set<string>();
    for (const { parameters, body } of handlers.filter((each) => each.parameters.length < 4)) {
      if (!parameters[0]) continue;
      const name = parameters[0].name.getText();
      new UsageReader(checker).follow(parameters[0].name, request, 0);
      for (const [, key] of body.getText().matchAll(/\breq\w*\.(\w+) = /g)) assigned.add(key!);
      walk(body, (node) => {
        const isGetter =
          ts.isCallExpression(node) && [`${name}.get`, `${name}.header`].includes(node.expression.getText());
        const [header] = isGetter ? node.arguments : [];
        if (header && ts.isStringLiteralLike(header))
          memberOf(memberOf(request, 'headers'), header.text).isTaken = true;
      });
    }
    const headers = request.members.get('headers')?.members;
    for (const [name, { isTaken }] of headers ?? []) if (!isTaken) headers!.delete(name);
    const members = new Map([...request.members].filter(([key]) => !OWN_MEMBERS.test(key) && !assigned.has(key)));
    return { request: Object.fromEntries(request.members), given: { request: { ...blank(), members } } };
  };
  const servedBy = ({ subject, symbol, declaration }: FoundSubject): Served | undefined => {
    const origin = reader.originOf(declaration);
    const kind = reader.kindOf(origin);
    if (kind) {
      const factory = isFunctionNode(declaration) ? subject.signatures[0] : undefined;
      return { kind, routes: reader.routesOf(origin!), factory, isWhole: kind === 'app' };
    }
    // A wrapper seldom hands back its handler's promise, so only a response tells when that is done.
    const value = valueOf(checker, resolveAlias(checker, symbol).valueDeclaration ?? declaration);
    if (!value || !ts.isCallExpression(value) || !isInstalled('express', value.getSourceFile().fileName))
      return undefined;
    const isWrapped = value.arguments.some(isHandler);
    // Middleware that a package makes shows what its options do only when it gets a request.
    const [signature] = checker.getTypeAtLocation(value).getCallSignatures();
    const isMade = /^req\w*,res\w*,next$/.test(signature?.parameters.map(({ name }) => name).join() ?? '');
    if (!isWrapped && !(isMade && reader.functionsIn(value).length > 0)) return undefined;
    const route = routeFor(subject.titles.at(-1)!, value, usageOf(reader.functionsIn(value)).request);
    const passesOn = !isWrapped || /\bnext\(\)/.test(value.getText());
    return { kind: passesOn ? 'middleware' : 'handler', routes: [route], isHandler: true };
  };
  return routeSubjects(context, {
    reader,
    guards: new Guards(checker, loaded, ['req', 'res']),
    needs: { packages: ['supertest'], typings: ['@types/supertest'], imports: [SUPERTEST] },
    servedBy,
    usageOf,
  });
}

/** Express declares a handler's whole request and response. The function's own parameters show which parts it uses. */
export function middlewareSignatures(
  { table }: DetectionContext,
  { subject, declaration }: FoundSubject,
): Signature[] | undefined {
  if (!isFunctionNode(declaration)) return undefined;
  const signaturesOf = (node: FunctionNode): Signature[] =>
    table.signatures([table.checker.getSignatureFromDeclaration(node)!]);
  if (subject.use === 'call' && isHandler(declaration)) return signaturesOf(declaration);
  const made = returnedBy(declaration).find((node) => isHandler(node));
  if (!made || !isFunctionNode(made)) return undefined;
  const returns = table.add({ kind: 'object', fields: [], calls: signaturesOf(made), producers: [] });
  return subject.signatures.map((signature) => ({ ...signature, returns }));
}

function isHandler(node: ts.Node): boolean {
  return (
    isFunctionNode(node) &&
    /\b_*req(uest)?,_*res(ponse)?\b/.test(node.parameters.map(({ name }) => name.getText()).join())
  );
}
