import { isStyling } from '../class-names.ts';
import type { Query } from '../scenario.ts';

/** The little of the DOM that is needed here, since the engine is compiled without its types. */
export interface Element {
  tagName: string;
  innerHTML: string;
  nodeType: number;
  textContent: string | null;
  childNodes: Iterable<Element>;
  firstElementChild: Element | null;
  lastElementChild: Element | null;
  parentElement: Element | null;
  classList: Iterable<string>;
  form?: Element | null;
  labels?: Iterable<Element> | null;
  options?: Iterable<Element>;
  type?: string;
  value?: string;
  checked?: boolean;
  disabled?: boolean;
  getAttribute(name: string): string | null;
  removeAttribute(name: string): void;
  getAttributeNames(): string[];
  matches(selector: string): boolean;
  closest(selector: string): Element | null;
  querySelectorAll(selector: string): Iterable<Element>;
}

interface Storage {
  clear(): void;
  setItem(key: string, value: string): void;
}

interface Window {
  document: { body: Element; documentElement: Element; title: string; cookie: string };
  location: { href: string; pathname: string };
  history: { replaceState(state: null, title: string, url: string): void };
  localStorage?: Storage;
  sessionStorage?: Storage;
  Element: { prototype: object };
  getComputedStyle(element: Element): unknown;
}

/** The package with which Testing Library itself works out roles and names. */
export interface Accessibility {
  getRole(element: Element): string | null;
  computeAccessibleName(element: Element, options: object): string;
}

export const browser = globalThis as unknown as Window;

const NAMED_ROLES =
  /^(button|link|heading|textbox|checkbox|radio|combobox|spinbutton|searchbox|switch|tab|menuitem(checkbox|radio)?|columnheader|toolbar|region|option|img|(alert)?dialog|slider|navigation|progressbar|tabpanel|radiogroup|group)$/;
const UNNAMED_ROLES = /^(alert|status|list|listitem|table|row|tablist|menu|listbox|tooltip|separator)$/;
const ITEM_ROLES = ['heading', 'link', 'listitem', 'row'];
const HIDDEN = '[hidden], [aria-hidden="true"], [style*="display: none"]';
/** Ids are often generated, and so differ from one render to the next. */
const ASSERTED_ATTRIBUTES =
  /^(href|src|type|title|placeholder|target|rel|min|max|tabindex|dir|data-(?!testid|nimg|radix|headlessui|v-).*|aria-(?!label|describedby|controls|owns|activedescendant).*)$/;
/** It hides something or shows progress. Any other style is a matter of looks. */
const STATEFUL_STYLE = /display: none|visibility|\d%/;
/** A library's own styles and addresses. */
const GENERATED_VALUE = /--radix|pointer-events|outline: none|^\/_next\//;
/** The text that a mutant puts in place of an empty one. No test should name it. */
const FILLER = /mutated/i;
const MAX_NAME_LENGTH = 60;
const MAX_ITEM_LENGTH = 100;
const MAX_LAYOUTS = 2000;
const TEXT_NODE = 3;

/** What a test could assert. Each key is the JSON of a query, and for `states` of a property or attribute too. */
export type ScreenState = Record<'texts' | 'roles' | 'states', Record<string, unknown>>;

interface ScreenLayout extends Omit<ScreenState, 'states'> {
  /** For each element in document order, the best way to find it. */
  queries: (Query | undefined)[];
  /** The last of each kind of item with its text, which shows the order of a list. */
  lastItems: [Query, string][];
}

/** Reads the document as Testing Library's queries would. */
export class Screen {
  readonly #accessibility: Accessibility;
  readonly #layouts = new Map<string, ScreenLayout>();
  readonly #styles = new Map<string, unknown>();

  readonly #readsClasses: boolean;
  #html: string | undefined;
  #current: ScreenLayout | undefined;

  /** `readsClasses`: the project's class names say what an element is, not how it looks. */
  constructor(accessibility: Accessibility, { readsClasses }: { readsClasses: boolean }) {
    this.#readsClasses = readsClasses;
    this.#accessibility = accessibility;
  }

  /** How many elements it had when it was last read. */
  size = 0;

  get html(): string {
    return (this.#html ??= browser.document.body.innerHTML);
  }

  /** Call when code has run that may have changed the document. Serialising it costs about as much as a render. */
  forget(): void {
    this.#html = this.#current = undefined;
  }

  /** The same object for as long as the document is the same. */
  get layout(): object {
    return this.#layout();
  }

  /** The elements that a test can find. */
  elements(): [Element, Query][] {
    const { queries } = this.#layout();
    return allElements().flatMap((element, at): [Element, Query][] => (queries[at] ? [[element, queries[at]]] : []));
  }

  keys(): Set<string> {
    const { texts, roles } = this.#layout();
    return new Set(Object.keys({ ...texts, ...roles }));
  }

  /** What is not among the `earlier` keys comes first, since the first difference is the one that a test asserts. */
  view(earlier: Set<string>): ScreenState {
    const newFirst = (counts: ScreenState['texts']): ScreenState['texts'] =>
      Object.fromEntries(Object.entries(counts).sort(([a], [b]) => Number(earlier.has(a)) - Number(earlier.has(b))));
    const { texts, roles, lastItems } = this.#layout();
    const states: ScreenState['states'] = {};
    const note = (query: Query, name: string, value: unknown): void =>
      void (states[JSON.stringify([query, name])] = value);
    for (const [element, query] of this.elements()) {
      if (element.disabled) note(query, '.disabled', true);
      if (element.type === 'checkbox' || element.type === 'radio') note(query, '.checked', element.checked);
      else if (/^(INPUT|TEXTAREA|SELECT)$/.test(element.tagName)) note(query, '.value', element.value);
      for (const name of this.#classesOf(element)) note(query, `class ${name}`, true);
      for (const name of element.getAttributeNames()) {
        const value = element.getAttribute(name)!;
        if (
          (name === 'style' ? STATEFUL_STYLE.test(value) : ASSERTED_ATTRIBUTES.test(name)) &&
          !GENERATED_VALUE.test(value)
        )
          note(query, name, value);
      }
    }
    for (const [query, text] of lastItems) note(query, '.textContent', text);
    return { texts: newFirst(texts), roles: newFirst(roles), states };
  }

  #classesOf(element: Element): string[] {
    return this.#readsClasses ? [...element.classList].filter((name) => !isStyling(name) && !FILLER.test(name)) : [];
  }

  #layout(): ScreenLayout {
    if (this.#current) return this.#current;
    // Generated ids differ from one render to the next.
    const html = this.html.replace(/[:_«]r_?[\da-z]+[:_»]/g, '');
    if (this.#layouts.size > MAX_LAYOUTS) this.#layouts.clear();
    const layout = this.#layouts.get(html) ?? this.#layouts.set(html, this.#readLayout()).get(html)!;
    this.size = layout.queries.length;
    return (this.#current = layout);
  }

  #readLayout(): ScreenLayout {
    const elements = allElements();
    const ways = elements.map((element) =>
      this.#queriesFor(element).filter(({ text, name = '' }) => !FILLER.test(text + name)),
    );
    const matches = new Map<string, number[]>();
    ways.forEach((queries, at) => {
      for (const key of queries.map((query) => JSON.stringify(query)))
        matches.set(key, [...(matches.get(key) ?? []), at]);
    });
    const counts = (by: Query['by']): Record<string, number> =>
      Object.fromEntries(
        [...matches].filter(([key]) => key.startsWith(`{"by":"${by}"`)).map(([key, found]) => [key, found.length]),
      );
    const queries = ways.map((options, at) => {
      const foundBy = (query: Query): number[] => matches.get(JSON.stringify(query))!;
      // Users see neither class names nor nesting, so those serve only for an element that has nothing else.
      const isFit = ({ by }: Query): boolean => (by !== 'class' && by !== 'root') || options[0]!.by === by;
      const unique = options.find((query) => isFit(query) && foundBy(query).length === 1);
      return unique ?? (options[0] && { ...options[0], index: foundBy(options[0]).indexOf(at) });
    });
    const lastItems = ITEM_ROLES.flatMap((role): [Query, string][] => {
      const found = matches.get(JSON.stringify({ by: 'Role', text: role })) ?? [];
      const text = found.length > 1 && elements[found.at(-1)!]!.textContent;
      const isTelling = text && text.length <= MAX_ITEM_LENGTH && !FILLER.test(text);
      return isTelling ? [[{ by: 'Role', text: role, index: found.length - 1 }, text]] : [];
    });
    return { queries, lastItems, texts: counts('Text'), roles: counts('Role') };
  }

  #queriesFor(element: Element): Query[] {
    const role = element.closest(HIDDEN) ? '' : (this.#accessibility.getRole(element) ?? '');
    const name = NAMED_ROLES.test(role) && element.type !== 'password' ? this.#nameOf(element) : '';
    // A section is a region only if it has a name.
    const hasRole =
      (NAMED_ROLES.test(role) || UNNAMED_ROLES.test(role)) &&
      element.type !== 'password' &&
      (role !== 'region' || name);
    const [label] = element.labels ?? [];
    const way = (by: Query['by'], text: string | null | undefined): Query[] =>
      text?.trim() ? [{ by, text: text.replace(/\s+/g, ' ').trim() }] : [];
    return [
      ...(name && name.length <= MAX_NAME_LENGTH ? [{ by: 'Role' as const, text: role, name }] : []),
      ...way('LabelText', label ? ownText(label) : element.getAttribute('aria-label')),
      ...way('PlaceholderText', element.getAttribute('placeholder')),
      ...way('Role', hasRole ? role : ''),
      ...way('Text', element.matches('script, style, textarea') ? '' : ownText(element)),
      ...way('TestId', element.getAttribute('data-testid')),
      ...way('root', element === browser.document.body.firstElementChild?.firstElementChild ? 'root' : ''),
      ...this.#classesOf(element).flatMap((each) => way('class', each)),
    ];
  }

  /** Computing styles is most of the cost of a name, and only an element's kind of display matters to it. */
  #nameOf(element: Element): string {
    const getComputedStyle = (each: Element): unknown => {
      const key = [each.tagName, each.getAttribute('style'), each.getAttribute('hidden')].join();
      return this.#styles.get(key) ?? this.#styles.set(key, browser.getComputedStyle(each)).get(key);
    };
    return this.#accessibility.computeAccessibleName(element, {
      getComputedStyle,
      computedStyleSupportsPseudoElements: false,
    });
  }
}

function allElements(): Element[] {
  return [...browser.document.body.querySelectorAll('*')];
}

function ownText(element: Element): string {
  return [...element.childNodes].map((node) => (node.nodeType === TEXT_NODE ? node.textContent : '')).join('');
}
