// The part of a test that sets up the application around a subject, and asserts on what the subject did to it.
import { fieldsOf, partOf, quoted, valueOf, type ScenarioPrinter } from '../../../engine/authors/scenarios/printer.ts';
import { matchersFor } from '../../../engine/authors/search/render/matchers.ts';
import { describe } from '../../../engine/authors/search/render/values-in-words.ts';
import { printAccess, printString } from '../../../shared/print/literals.ts';
import type { Path, Snapshot } from '../../../shared/snapshot.ts';
import type { Check } from '../../dom/engine/print.ts';
import type { Role, VueDetails } from '../scenario.ts';

const ROUTER_FACTORY = 'createTestRouter';

export type VuePrinter<Trace = unknown> = ScenarioPrinter<Trace & { url?: string }, VueDetails>;

export function fromVue(printer: VuePrinter, name: string): string {
  return printer.nameOf({ from: 'vue', name, local: name });
}

/** The names and the code of the collaborators that have one of these roles. */
export function partsOf(printer: VuePrinter, roles: RegExp): (Role & { code: string })[] {
  const { details, collaborators } = printer.drive;
  return details!.roles.flatMap((role, at) =>
    roles.test(role.is) ? [{ ...role, code: printer.print(collaborators![at]!) }] : [],
  );
}

/** A router that a test makes is kept in a variable. */
export function routerOf(printer: VuePrinter): string | undefined {
  const code = partsOf(printer, /^router$/)[0]?.code;
  return code?.includes('(') ? 'router' : code;
}

/** The function that makes such a router, which a file declares once. */
export function routerFactoryOf(printer: VuePrinter): string[] {
  return partsOf(printer, /^router$/).flatMap(({ code }) =>
    code.includes('(') ? [`function ${ROUTER_FACTORY}() {\nreturn ${code};\n}`] : [],
  );
}

export function pluginsOf(printer: VuePrinter): string[] {
  return partsOf(printer, /^(pinia|router|plugins?)$/).map(({ is, code }) =>
    is === 'pinia' ? is : is === 'router' ? routerOf(printer)! : is === 'plugins' ? `...${code}` : code,
  );
}

/** `isInstalled`: the test goes on to give its plugins to an application. `between` comes after they exist. */
export function appSetUp(printer: VuePrinter, isInstalled: boolean, between: string[] = []): string[] {
  const { url } = printer.draft.trace;
  const patches = fieldsOf(printer.scenario.stores);
  return [
    ...partsOf(printer, /^pinia$/).map(({ code }) => (isInstalled ? `const pinia = ${code};` : `${code};`)),
    ...routerFactoryOf(printer).map(() => `const router = ${ROUTER_FACTORY}();`),
    ...between,
    ...printer.drive.details!.roles.flatMap(({ is, name }, at) =>
      is === 'store' && Object.keys(fieldsOf(patches[name])).length > 0
        ? [`${printer.print(printer.drive.collaborators![at]!)}().$patch(${printer.print(patches[name]!)});`]
        : [],
    ),
    ...(url === undefined ? [] : [printPush(printer, url)]),
  ];
}

export function printPush(printer: VuePrinter, url: string): string {
  return `await ${routerOf(printer)}.push(${printString(url)});`;
}

/** Assertions on the members of `snapshot` at which mutants show. */
export function memberChecks(snapshot: Snapshot | undefined, paths: Path[], codeOf: (name: string) => string): Check[] {
  return [...new Set(paths.flatMap(([name]) => name ?? []))].flatMap((name) => {
    const value = partOf(snapshot, String(name));
    const within = paths.filter(([first]) => first === name).map((path) => path.slice(1));
    const words = value && stateInWords(String(name), value);
    return (value ? matchersFor(value, within) : []).map((matcher) => ({
      line: `expect(${codeOf(String(name))})${matcher};`,
      outcome: words!,
    }));
  });
}

function stateInWords(name: string, value: Snapshot): string {
  if (name === '') return `gives ${describe(value)}`;
  if (value.kind === 'object' || (value.kind === 'array' && value.length > 0)) return `holds the ${name}`;
  const isEmpty = value.kind === 'array' || (value.kind === 'primitive' && (value.value ?? '') === '');
  return isEmpty ? `has no ${name}` : `sets ${name} to ${describe(value)}`;
}

/** Assertions on the route and the stores. `own` is the name of the store under test. */
export function appChecks(printer: VuePrinter, own?: string): Check[] {
  const snapshot = printer.result?.snapshot;
  const route = String(valueOf(partOf(snapshot, 'route')));
  const navigation = (): Check => ({
    line: `expect(${routerOf(printer)}.currentRoute.value.fullPath).toBe(${printString(route)});`,
    outcome: route === printer.draft.trace.url ? 'does not navigate' : `goes to ${quoted(route)}`,
  });
  const stores = printer.drive.details!.roles.flatMap(({ is, name }, at) => {
    const paths = printer.pathsIn('stores').flatMap(([first, ...rest]) => (first === name ? [rest] : []));
    if (is !== 'store' || name === own) return [];
    const codeOf = (key: string): string => `${printer.print(printer.drive.collaborators![at]!)}()${printAccess(key)}`;
    return memberChecks(partOf(partOf(snapshot, 'stores'), name), paths, codeOf).map((check) => ({
      ...check,
      outcome: `${check.outcome.replace(/^holds/, 'keeps').replace(/^has/, 'leaves')} in the store`,
    }));
  });
  return [...(printer.pathsIn('route').length > 0 ? [navigation()] : []), ...stores];
}

/** `own` with the state of the stores and the address, which come first where they are what the test varies. */
export function withAppCircumstances(printer: VuePrinter, own: (string | undefined)[]): (string | undefined)[] {
  const app = appCircumstances(printer);
  const varies = (field: RegExp): boolean =>
    printer.draft.contrasts?.some(({ path }) => field.test(path[0] ?? '')) ?? false;
  const varied = app.filter((each) => varies(each.startsWith('at ') ? /^route$/ : /^stores$/));
  const [first = '', ...rest] = own.filter((each) => each !== undefined);
  const isCause = /^(after|right after|when)\b/.test(first) || varied.length === 0;
  return [[isCause ? first : '', ...varied].join(' ').trim(), ...rest, ...app.filter((each) => !varied.includes(each))];
}

/** Such as `at "/tag/news"` and `with no user`, where the scenario had a choice. */
export function appCircumstances(printer: VuePrinter): string[] {
  const { url } = printer.draft.trace;
  const patched = Object.values(fieldsOf(printer.scenario.stores)).flatMap((patch) => Object.entries(fieldsOf(patch)));
  const states = patched.map(([name, value]) => `${printer.print(value) === 'null' ? 'no' : 'a stored'} ${name}`);
  return [...(states.length > 0 ? [`with ${states.join(' and ')}`] : []), ...(url ? [`at ${quoted(url)}`] : [])];
}
