import { ts } from 'ts-morph';
import { exportsOf, resolveAlias, type Exported } from '../../../engine/analysis/exports.ts';
import { constant } from '../../../engine/analysis/scenario-shapes.ts';
import type { DetectionContext } from '../../../engine/seams/framework.ts';
import type { Field } from '../../../shared/field.ts';
import { get, imported, literal, type Expr } from '../../../shared/program.ts';
import { walk } from '../../../shared/syntax/nodes.ts';
import { hasDefault, providerOf, providesContext, readsContext } from './contexts.ts';
import type { Isolation } from './isolation.ts';
import { REACT_REDUX, REACT_ROUTER, TANSTACK_QUERY, TANSTACK_ROUTER } from './libraries.ts';
import { libraryWrappers } from './library-wrappers.ts';
import { elementOf, isOwn, mentionsIn, packageOf, topLevelOf, type Mention } from './mentions.ts';
import { requiredPropsOf } from './props.ts';
import { exportOf, type Wrapper } from './wrapper.ts';

const THEME_PROVIDER = 'ThemeProvider';
const STYLING = /^(styled|css|createGlobalStyle|makeStyles|createUseStyles|useTheme)$/;
const HANDLED = [REACT_REDUX, REACT_ROUTER, TANSTACK_QUERY, TANSTACK_ROUTER, /^react(-hook-form)?$/];

/** Finds what must be rendered around the subjects of one file. */
export class WrapperFinder {
  readonly #context: DetectionContext;
  readonly #checker: ts.TypeChecker;
  readonly #isolation: Isolation;
  readonly #file: ts.SourceFile;

  constructor(context: DetectionContext, isolation: Isolation) {
    this.#context = context;
    this.#checker = context.table.checker;
    this.#isolation = isolation;
    this.#file = context.loaded[0]!;
  }

  /** Outermost first. `code` is the subject's declaration. */
  around(name: string, code: ts.Node): Wrapper[] {
    const own = this.#parentsOf(name, code);
    const reach = (): Mention[] => this.#isolation.reachOf([code, ...own.flatMap((each) => each.code ?? [])]);
    for (let next; (next = this.#contextProvider(reach(), code, own));) own.unshift(next);
    const all = reach();
    const theme = this.#themeProvider(all, code);
    return [
      ...libraryWrappers(this.#context.table, this.#isolation, all, this.#file),
      ...theme,
      ...this.#packageProviders(all, code, [...theme, ...own]),
      ...own,
    ];
  }

  /** The provider of the first context that is read and not provided. */
  #contextProvider(reach: Mention[], subject: ts.Node, known: Wrapper[]): Wrapper | undefined {
    const provided = new Set(reach.filter(providesContext).map(({ target }) => target));
    for (const context of reach.filter((each) => readsContext(each) && !provided.has(each.target))) {
      const provider = providerOf(this.#checker, context);
      const wrapper = provider ? this.#wrapperOf(provider) : this.#rawProvider(context);
      const isNeeded = !hasDefault(context) || !provider || provider.of.local.endsWith('Provider');
      if (wrapper && isNeeded && wrapper.code !== subject && !known.some(({ name }) => name === wrapper.name))
        return wrapper;
    }
    return undefined;
  }

  #rawProvider({ target, node }: Mention): Wrapper | undefined {
    const exported = exportsOf(this.#checker, target!.getSourceFile()).find(
      ({ declaration }) => declaration === target,
    );
    const [value] = (this.#checker.getTypeAtLocation(node) as ts.TypeReference).typeArguments ?? [];
    if (!exported || !value) return undefined;
    const props = [{ name: 'value', shape: this.#context.table.of(value.getNonNullableType()) }];
    return { name: exported.of.local, type: get(imported(exported.of), 'Provider'), props };
  }

  #wrapperOf({ of, symbol }: Exported, extra: Field[] = []): Wrapper {
    const props = [...requiredPropsOf(this.#context.table, symbol), ...extra];
    return { name: of.local, type: imported(of), props, code: topLevelOf(symbol) };
  }

  /** The other parts of a compound component that a part is used in, such as `Tabs` and `TabsList` for `TabsTrigger`. */
  #parentsOf(name: string, code: ts.Node): Wrapper[] {
    const parts = exportsOf(this.#checker, this.#file).filter(({ of }) => /^[A-Z]/.test(of.local) && of.local !== name);
    const isPrimitive = (each: Mention): boolean =>
      elementOf(each) !== undefined && packageOf(each) !== '' && !/icon|lucide|slot/i.test(packageOf(each) + each.name);
    const named = parts.filter(({ of }) => name.startsWith(of.local) && !name.endsWith('Provider'));
    if (named.length === 0 || !this.#isolation.reachOf([code]).some(isPrimitive)) return [];
    const used = this.#ancestorsInUse(name).flatMap((tag) => parts.find(({ of }) => of.local === tag) ?? []);
    const [root] = named.toSorted((a, b) => a.of.local.length - b.of.local.length) as [Exported];
    const content = /Item|Label|Separator|Group|Sub|Title|Description/.test(name)
      ? parts.filter(({ of }) => of.local === `${root.of.local}Content`)
      : [];
    return [...new Set(used.includes(root) ? used : [root, ...(used.length > 0 ? used : content)])].map((part) => {
      const opens = !name.endsWith(`${part.of.local}Trigger`) && this.#takes(part.symbol, 'defaultOpen');
      return this.#wrapperOf(part, opens ? [{ name: 'defaultOpen', shape: constant(this.#context.table, true) }] : []);
    });
  }

  /** The tags around the first use of a component in another file, outermost first. */
  #ancestorsInUse(name: string): string[] {
    const tags: string[] = [];
    const user = this.#ownFiles().find((file) => file !== this.#file && new RegExp(`<${name}\\b`).test(file.text));
    let element: ts.Node | undefined;
    if (user)
      walk(
        user,
        (node) => void (ts.isJsxOpeningLikeElement(node) && node.tagName.getText() === name && (element ??= node)),
      );
    for (let node = element?.parent; node; node = node.parent)
      if (ts.isJsxElement(node)) tags.unshift(node.openingElement.tagName.getText());
    return tags;
  }

  #takes(component: ts.Symbol, prop: string): boolean {
    const props = this.#checker.getTypeOfSymbol(component).getCallSignatures()[0]?.parameters[0];
    return props !== undefined && this.#checker.getTypeOfSymbol(props).getProperty(prop) !== undefined;
  }

  /** Styles that read a theme get it from a provider that may come from another package than `styled`, or a re-export. */
  #themeProvider(reach: Mention[], subject: ts.Node): Wrapper[] {
    const isThemed = (each: Mention): boolean =>
      STYLING.test(each.name) && /\btheme\b/i.test(ts.findAncestor(each.node, ts.isStatement)!.getText());
    if (!reach.some(isThemed) || reach.some(({ name }) => name === THEME_PROVIDER)) return [];
    const files = this.#context.program
      .getSourceFiles()
      .filter((file) => isOwn(file) && file.text.includes(`<${THEME_PROVIDER}`));
    const wired = files
      .flatMap((file) => mentionsIn(this.#checker, file))
      .filter(({ name, from, target }) => name === THEME_PROVIDER && from && target !== subject)
      .flatMap((mention) => this.#asWired(mention) ?? []);
    return wired.slice(0, 1);
  }

  /** For each package whose components or hooks are used, the provider that the application renders for it. */
  #packageProviders(reach: Mention[], subject: ts.Node, known: Wrapper[]): Wrapper[] {
    const isProvider = (each: Mention): boolean => each.name.endsWith('Provider') && packageOf(each) !== '';
    const rendered = new Set(reach.filter(isProvider).map(packageOf));
    const used = reach.filter(
      (each) => !this.#isolation.roleOf(each) && (elementOf(each) || /^use[A-Z]/.test(each.name)),
    );
    const wanted = new Set(
      used.map(packageOf).filter((name) => name && !rendered.has(name) && !HANDLED.some((each) => each.test(name))),
    );
    const wrappers = new Map<string, Wrapper>();
    for (const file of wanted.size > 0 ? this.#ownFiles().filter(({ text }) => text.includes('Provider')) : []) {
      for (const mention of mentionsIn(this.#checker, file).filter(
        (each) => isProvider(each) && wanted.has(packageOf(each)),
      )) {
        const wrapper = mention.name === 'Provider' ? this.#ownAlias(mention, reach, subject) : this.#asWired(mention);
        if (wrapper && !known.some(({ name }) => name === wrapper.name)) wrappers.set(packageOf(mention), wrapper);
      }
    }
    return [...wrappers.values()];
  }

  /** Such as the `TooltipProvider` that a file of tooltip parts makes from a package's `Provider`. */
  #ownAlias({ node }: Mention, reach: Mention[], subject: ts.Node): Wrapper | undefined {
    const file = node.getSourceFile();
    if (!reach.some((each) => each.node.getSourceFile() === file)) return undefined;
    const alias = exportsOf(this.#checker, file).find(
      ({ declaration }) => declaration !== subject && ts.findAncestor(node, (each) => each === declaration),
    );
    return alias && this.#wrapperOf(alias);
  }

  /** A provider with the props that the application gives it, if a test can give the same. */
  #asWired(mention: Mention): Wrapper | undefined {
    const attributes = elementOf(mention)?.attributes.properties;
    const values = attributes?.map((each) => (ts.isJsxAttribute(each) ? this.#valueOf(each) : undefined));
    if (!attributes || values!.includes(undefined)) return undefined;
    const props = attributes.map((each, at) => ({
      name: each.name!.getText(),
      shape: this.#context.table.add({ kind: 'constant', value: values![at]! }),
    }));
    const { name, target: code } = mention;
    const { specifier, file, exported } = mention.from!;
    const type = file ? imported({ from: file.fileName, name: exported, local: name }) : exportOf(specifier, name);
    return { name, type, props, code };
  }

  #valueOf({ initializer }: ts.JsxAttribute): Expr | undefined {
    if (!initializer || ts.isStringLiteral(initializer)) return literal(initializer?.text ?? true);
    const value = ts.isJsxExpression(initializer) ? initializer.expression : undefined;
    const symbol = value && ts.isIdentifier(value) ? this.#checker.getSymbolAtLocation(value) : undefined;
    const declaration = symbol && topLevelOf(resolveAlias(this.#checker, symbol));
    const exported =
      declaration &&
      exportsOf(this.#checker, declaration.getSourceFile()).find((each) => each.declaration === declaration);
    return exported && imported(exported.of);
  }

  #ownFiles(): ts.SourceFile[] {
    const { program, helpers } = this.#context;
    return program.getSourceFiles().filter((file) => isOwn(file) && !helpers.includes(file));
  }
}
