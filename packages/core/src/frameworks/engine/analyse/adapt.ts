import { ts } from 'ts-morph';
import type { ShapeTable } from '../../../engine/analysis/shapes.ts';
import type { FoundSubject } from '../../../engine/analysis/subjects.ts';
import { ANY, type Drive, type Signature } from '../../../shared/facts.ts';
import type { ShapeId } from '../../../shared/field.ts';
import type { ModulePlan } from '../../../shared/mutation-plan.ts';
import { isFunctionNode, type FunctionNode } from '../../../shared/syntax/nodes.ts';
import { componentOf, componentScenario, hookScenario, isHook, propsOf } from './react.ts';
import { returnedBy } from './returns.ts';
import { kindOf, RouteReader, routeScenario } from './routes.ts';

const CLOCK = /\bDate\.now\b|\bnew Date\(\)|\bperformance\.now\b|\b(dayjs|moment)\(\)|\bDateTime\.(now|local)\b/;

/** Marks the subjects that must be driven, not called, and moves them to the end of `found`. */
export function adaptToFrameworks(
  table: ShapeTable,
  found: FoundSubject[],
  plan: ModulePlan,
  loaded: ts.SourceFile[],
): void {
  const { checker } = table;
  const reader = new RouteReader(checker);
  const drive = (kind: Drive['kind'], scenario: ShapeId, own?: Signature): Drive => ({
    kind,
    signature: { parameters: [{ name: 'scenario', shape: scenario }], returns: ANY },
    parameters: own?.parameters.map(({ name }) => name),
    readsClock: loaded.some(({ text }) => CLOCK.test(text)),
    usesStorage: loaded.some(({ text }) => /\blocalStorage\b/.test(text)),
  });
  const components = new Map(found.map((each) => [each, componentOf(checker, each)]));
  const provider = found.find((each) => components.get(each) && each.subject.titles[0]!.endsWith('Provider'));

  for (const each of found) {
    const { subject, declaration } = each;
    const code = components.get(each);
    const origin = code || !subject.target ? undefined : reader.originOf(declaration);
    if (code) {
      subject.drive = drive('component', componentScenario(table, each, code));
      subject.fn = plan.functions.find(({ start }) => start === code.getStart())?.id ?? subject.fn;
      if (subject.use === 'new') subject.titles.pop();
      each.declaration = code;
    } else if (isHook(each)) {
      const props = provider && propsOf(table, provider, components.get(provider)!);
      subject.drive = {
        ...drive('hook', hookScenario(table, each, props), subject.signatures[0]),
        provider: provider?.subject.target,
      };
    } else if (origin) {
      const factory = isFunctionNode(declaration) ? subject.signatures[0] : undefined;
      subject.drive = drive(kindOf(origin)!, routeScenario(table, reader.routesOf(origin), factory), factory);
      // Its handlers, and so its effects, lie all over the file.
      if (!factory)
        Object.assign(each, { declaration: declaration.getSourceFile(), subject: { ...subject, use: 'call' } });
    } else if (isFunctionNode(declaration)) adaptMiddleware(table, each, declaration);
  }

  // React alone calls the methods of a class component.
  const owners = new Set(found.flatMap(({ subject }) => (subject.drive ? [subject.titles.join()] : [])));
  const plain = found.filter(({ subject }) => !subject.drive && !owners.has(subject.titles[0]!));
  found.splice(0, found.length, ...plain, ...found.filter(({ subject }) => subject.drive));
}

/** Express declares a handler's whole request and response. The function's own parameters show which parts it uses. */
function adaptMiddleware(table: ShapeTable, { subject }: FoundSubject, fn: FunctionNode): void {
  const signaturesOf = (node: FunctionNode): Signature[] =>
    table.signatures([table.checker.getSignatureFromDeclaration(node)!]);
  const made = returnedBy(fn).find((node) => isHandler(node));
  if (isHandler(fn) && subject.use === 'call') subject.signatures = signaturesOf(fn);
  else if (made && isFunctionNode(made)) {
    const returns = table.add({ kind: 'object', fields: [], calls: signaturesOf(made), producers: [] });
    subject.signatures = subject.signatures.map((signature) => ({ ...signature, returns }));
  }
}

function isHandler(node: ts.Node): boolean {
  return (
    isFunctionNode(node) &&
    /\b_*req(uest)?,_*res(ponse)?\b/.test(node.parameters.map(({ name }) => name.getText()).join())
  );
}
