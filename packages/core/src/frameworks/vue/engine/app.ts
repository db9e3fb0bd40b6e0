// What the application puts around a subject: its stores, router, plugins and global components.
import { ts } from 'ts-morph';
import { exportsOf, resolveAlias, type Exported } from '../../../engine/analysis/exports.ts';
import { optional, record } from '../../../engine/analysis/scenario-shapes.ts';
import type { DetectionContext } from '../../../engine/seams/framework.ts';
import type { Field } from '../../../shared/field.ts';
import { call, imported, type Expr } from '../../../shared/program.ts';
import { componentOf } from '../../../shared/syntax/components.ts';
import { importedNames } from '../../../shared/syntax/names.ts';
import { accessedKey, unwrap, walk } from '../../../shared/syntax/nodes.ts';
import { importsOf, staticClosureOf } from '../../templates/engine/imports.ts';
import type { Role } from '../scenario.ts';
import { routesIn, visitShape } from './routes.ts';
import { camelCase } from './template.ts';

const READS_ROUTE = /\buseRoute\b|\$route\b|\bcurrentRoute\b/;
const USES_ROUTER = /\buseRouter?\b|\$router?\b|\bRouter(Link|View)\b|\bonBeforeRoute/;
const BLANK_ROUTES = "[{ path: '/:path(.*)*', component: { render: () => null } }]";

export interface Part extends Role {
  value: Expr;
}

export const fromPackage = (from: string, name: string): Expr => imported({ from, name, local: name });

/** The name of the function whose result an export is, such as `defineStore`. */
export function makerOf(declaration: ts.Node): string | undefined {
  const given = ts.isExportAssignment(declaration)
    ? declaration.expression
    : (declaration as ts.VariableDeclaration).initializer;
  const value = given && unwrap(given);
  return value && ts.isCallExpression(value) ? value.expression.getText() : undefined;
}

/** The surroundings of the subjects of one file. */
export class Application {
  /** The file, and the components and modules that it runs, short of other pages. */
  readonly reached: ts.SourceFile[];
  /** The text of the file, and of the modules other than components that it imports. */
  readonly ownCode: string;
  readonly #context: DetectionContext;
  readonly #file: ts.SourceFile;
  readonly #sources: ts.SourceFile[];
  readonly #router: Exported | undefined;
  readonly #components: Part[];

  constructor(context: DetectionContext) {
    const { checker } = context.table;
    this.#context = context;
    this.#file = context.loaded[0]!;
    this.#sources = context.program
      .getSourceFiles()
      .filter(
        (file) =>
          !file.isDeclarationFile && !file.fileName.includes('/node_modules/') && !context.helpers.includes(file),
      );
    this.#router = this.#exportsMadeBy('createRouter', this.#sources)[0];
    const isPageList = (file: ts.SourceFile): boolean => file === this.#router?.declaration.getSourceFile();
    const own = staticClosureOf(checker, [this.#file], isPageList);
    const used = this.#registered('component').filter(({ name }) =>
      own.some(({ text }) => text.includes(`(${camelCase(`-${name}`)},`)),
    );
    this.#components = used;
    const files = used.flatMap(
      ({ value }) => (value.kind === 'import' && context.program.getSourceFile(value.of.from)) || [],
    );
    this.reached = staticClosureOf(checker, [this.#file, ...files], isPageList);
    this.ownCode = staticClosureOf(checker, [this.#file], (file) => isPageList(file) || componentOf(file) !== undefined)
      .filter((file) => file === this.#file || !(isPageList(file) || componentOf(file)))
      .map(({ text }) => text)
      .join('\n');
  }

  get usesRouter(): boolean {
    const home = this.#router?.declaration.getSourceFile();
    const isNear = home && [this.#file, ...importsOf(this.#context.table.checker, this.#file)].includes(home);
    return isNear || this.reached.some((file) => file !== home && USES_ROUTER.test(file.text));
  }

  /** In the order in which a test sets them up. `own` is the subject, if it is a store. */
  partsFor(kind: string, own?: ts.Node): Part[] {
    const isShown = kind === 'component';
    const guarded = this.usesRouter && this.#router ? [this.#router.declaration.getSourceFile()] : [];
    const { checker } = this.#context.table;
    const running = [...this.reached, ...guarded];
    const usesPinia =
      own !== undefined ||
      this.#exportsMadeBy('defineStore', staticClosureOf(checker, running)).some(({ of }) =>
        running.some(({ text }) => text.includes(`${of.local}(`)),
      );
    const pinia = call(fromPackage('pinia', 'setActivePinia'), call(fromPackage('pinia', 'createPinia')));
    const stores = this.#stores(own).map(({ of }): Part => ({ is: 'store', name: of.local, value: imported(of) }));
    const router: Part[] = this.usesRouter ? [{ is: 'router', name: 'router', value: this.#routerValue() }] : [];
    const options = isShown ? this.#optionsMaker(router.length > 0) : undefined;
    if (options) return [options, ...stores, ...router];
    const needsPlugins = isShown || /\b(inject|useI18n)\b/.test(this.ownCode);
    return [
      ...(usesPinia ? [{ is: 'pinia' as const, name: 'pinia', value: pinia }] : []),
      ...stores,
      ...router,
      ...(needsPlugins ? this.#plugins() : []),
      ...(isShown ? this.#components : []),
    ];
  }

  /** The fields of an `AppScenario`. */
  fieldsFor(kind: string, own?: ts.Node): Field[] {
    const { table } = this.#context;
    const { checker } = table;
    const stores = this.#stores(own).flatMap(({ of, symbol }): Field[] => {
      const store = checker.getTypeOfSymbol(symbol).getCallSignatures()[0]?.getReturnType();
      const state = store?.getProperty('$state');
      const readsState = (store?.getProperties() ?? [])
        .filter(
          (member) =>
            /^[a-z]\w*$/.test(member.name) && checker.getTypeOfSymbol(member).getCallSignatures().length === 0,
        )
        .some(({ name }) =>
          new RegExp(`\\b${name}\\b[^{}]*\\} = (storeToRefs|use)|[sS]tore(\\(\\))?\\.${name}\\b`).test(this.#file.text),
        );
      const fields = (state ? checker.getTypeOfSymbol(state).getProperties() : []).map((member) => ({
        ...optional(member.name, table.of(checker.getTypeOfSymbol(member))),
        isUsed: kind === 'component' && readsState,
      }));
      const isUsed = fields.some((field) => field.isUsed);
      return fields.length > 0 ? [{ ...optional(of.local, record(table, fields)), isUsed }] : [];
    });
    return [
      ...(stores.length > 0
        ? [{ ...optional('stores', record(table, stores)), isUsed: stores.some(({ isUsed }) => isUsed) }]
        : []),
      ...(this.usesRouter
        ? [{ name: 'route', shape: this.visits(kind === 'router' || READS_ROUTE.test(this.ownCode)) }]
        : []),
    ];
  }

  /** The shape of a `Visit`. A page's own route comes first, and then those with the parameters that the code reads. */
  visits(isAny: boolean): Field['shape'] {
    const { table } = this.#context;
    const { checker } = table;
    const home = this.#router?.declaration.getSourceFile();
    const files = home
      ? [home, ...importsOf(checker, home)]
      : this.#sources.filter(({ text }) => /\broutes\b/.test(text));
    const code = this.reached.map(({ text }) => text).join('\n');
    const read = new Set([...code.matchAll(/\bparams\??\.(\w+)/g)].map(([, name]) => name!));
    const ranked = routesIn(
      checker,
      files.filter((file) => !componentOf(file)),
    ).map(({ path, page }) => {
      const shows = page && staticClosureOf(checker, [page], (file) => file === home).includes(this.#file);
      return { path, rank: (shows ? 2 : 0) + Number([...read].some((name) => path.includes(`:${name}`))) };
    });
    const paths = ranked.sort((a, b) => b.rank - a.rank).map(({ path }) => path);
    const best = ranked[0]?.rank ?? 0;
    // Code that runs on some pages only may well crash on the others.
    const fitting = best >= 2 && this.#file !== home ? paths.filter((_, at) => ranked[at]!.rank >= 2) : paths;
    return visitShape(table, paths.length === 0 ? ['/'] : isAny ? fitting : paths.slice(0, 1), this.ownCode);
  }

  #routerValue(): Expr {
    if (this.#router) return imported(this.#router.of);
    const { checker } = this.#context.table;
    const routes = this.#sources
      .filter(({ text }) => /\broutes\b/.test(text))
      .flatMap((file) => exportsOf(checker, file))
      .find(({ of }) => of.local === 'routes');
    const print = `$0({ history: $1(), routes: ${routes ? '$2' : BLANK_ROUTES} })`;
    const makers = ['createRouter', 'createMemoryHistory'].map((name) => fromPackage('vue-router', name));
    return {
      kind: 'snippet',
      run: `($0, $1, $2) => ${print}`,
      print,
      items: [...makers, ...(routes ? [imported(routes.of)] : [])],
    };
  }

  /** Those that the subject's own code names. */
  #stores(own?: ts.Node): Exported[] {
    return this.#exportsMadeBy('defineStore', this.reached).filter(
      ({ of, declaration }) => declaration === own || this.ownCode.includes(`${of.local}(`),
    );
  }

  #exportsMadeBy(maker: string, files: ts.SourceFile[]): Exported[] {
    return files
      .filter(({ text }) => text.includes(maker))
      .flatMap((file) => exportsOf(this.#context.table.checker, file))
      .filter(({ declaration }) => makerOf(declaration) === maker);
  }

  /** A test helper of the project that makes the options of `render`, with its plugins and components. */
  #optionsMaker(needsRouter: boolean): Part | undefined {
    const { table, helpers, support } = this.#context;
    const { checker } = table;
    const fits = (signature: ts.Signature): boolean => {
      const { aliasSymbol, symbol } = signature.getReturnType();
      const [only, ...others] = signature.parameters.map((each) =>
        checker.getNonNullableType(checker.getTypeOfSymbol(each)),
      );
      const given = ['props', 'slots', ...(needsRouter ? ['router'] : [])];
      return (
        /^(Render|(Component)?Mounting)Options$/.test((aliasSymbol ?? symbol)?.name ?? '') &&
        only !== undefined &&
        others.length === 0 &&
        given.every((name) => only.getProperty(name)) &&
        only.getProperties().every(({ flags }) => flags & ts.SymbolFlags.Optional)
      );
    };
    const found = (support ? [] : helpers)
      .flatMap((file) => exportsOf(checker, file))
      .find(({ symbol }) => checker.getTypeOfSymbol(symbol).getCallSignatures().some(fits));
    return found && { is: 'options', name: found.of.local, value: imported(found.of) };
  }

  #plugins(): Part[] {
    const { support, table } = this.#context;
    const supplied = support && exportsOf(table.checker, support).find(({ of }) => of.name === 'plugins');
    return supplied ? [{ is: 'plugins', name: 'plugins', value: imported(supplied.of) }] : this.#registered('use');
  }

  /** What `app.use(plugin)` and `app.component(name, component)` are given, as far as a test can import it. */
  #registered(method: 'use' | 'component'): Part[] {
    const parts: Part[] = [];
    for (const file of this.#sources.filter(({ text }) => text.includes(`.${method}(`) && /['"]vue['"]/.test(text)))
      walk(file, (node) => {
        if (!ts.isCallExpression(node) || accessedKey(node.expression) !== method) return;
        if (!/^(app|createApp)\b/.test(node.expression.getText())) return;
        const [first, second] = node.arguments;
        const value = this.#importOf(method === 'use' ? first : second);
        if (!value) return;
        if (method === 'use') parts.unshift({ is: 'plugin', name: first!.getText(), value });
        else if (ts.isStringLiteralLike(first!)) parts.push({ is: 'component', name: first.text, value });
      });
    return parts;
  }

  #importOf(node: ts.Expression | undefined): Expr | undefined {
    const { checker } = this.#context.table;
    const origin = node && ts.isIdentifier(node) && importedNames(node.getSourceFile()).get(node.text);
    const symbol = origin && resolveAlias(checker, checker.getSymbolAtLocation(node)!);
    const home = symbol && symbol.valueDeclaration?.getSourceFile();
    if (!home) return undefined;
    if (home.isDeclarationFile) return imported({ from: origin.specifier, name: origin.name, local: node.text });
    const found = exportsOf(checker, home).find((each) => each.symbol === symbol);
    return found && !/^create(Router|Pinia)$/.test(makerOf(found.declaration) ?? '') ? imported(found.of) : undefined;
  }
}
