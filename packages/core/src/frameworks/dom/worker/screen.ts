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
  labels?: Iterable<Element> | null;
  options?: Iterable<Element>;
  type?: string;
  value?: string;
  checked?: boolean;
  disabled?: boolean;
  getAttribute(name: string): string | null;
  getAttributeNames(): string[];
  matches(selector: string): boolean;
  closest(selector: string): Element | null;
  querySelectorAll(selector: string): Iterable<Element>;
}

interface Browser {
  document: { body: Element; title: string };
  localStorage?: Record<string, string> & { clear(): void };
  getComputedStyle(element: Element): unknown;
}

/** The package with which Testing Library itself works out roles and names. */
export interface Accessibility {
  getRole(element: Element): string | null;
  computeAccessibleName(element: Element, options: object): string;
}

export const browser = globalThis as unknown as Browser;

const NAMED_ROLES =
  /^(button|link|heading|textbox|checkbox|radio|combobox|spinbutton|searchbox|switch|tab|menuitem|option|img|(alert)?dialog|slider|navigation|progressbar|tabpanel|radiogroup|group)$/;
const UNNAMED_ROLES = /^(alert|status|list|listitem|table|row|tablist|menu|listbox|tooltip|separator)$/;
const HIDDEN = '[hidden], [aria-hidden="true"], [style*="display: none"]';
/** Ids are often generated, and so differ from one render to the next. */
const ASSERTED_ATTRIBUTES =
  /^(class|style|href|src|type|title|placeholder|target|rel|min|max|tabindex|data-(?!testid).*|aria-(?!label|describedby|controls|owns|activedescendant).*)$/;
const MAX_NAME_LENGTH = 60;
const MAX_LAYOUTS = 2000;
const TEXT_NODE = 3;

/** What a test could assert. Each key is the JSON of a query, and for `states` of a property or attribute too. */
export type ScreenState = Record<'texts' | 'roles' | 'states', Record<string, unknown>>;

interface ScreenLayout extends Omit<ScreenState, 'states'> {
  /** For each element in document order, the best way to find it. */
  queries: (Query | undefined)[];
}

/** Reads the document as Testing Library's queries would. */
export class Screen {
  readonly #accessibility: Accessibility;
  readonly #layouts = new Map<string, ScreenLayout>();
  readonly #styles = new Map<string, unknown>();

  constructor(accessibility: Accessibility) {
    this.#accessibility = accessibility;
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
    const { texts, roles } = this.#layout();
    const states: ScreenState['states'] = {};
    const note = (query: Query, name: string, value: unknown): void =>
      void (states[JSON.stringify([query, name])] = value);
    for (const [element, query] of this.elements()) {
      if (element.disabled) note(query, '.disabled', true);
      if (element.matches('[type=checkbox], [type=radio]')) note(query, '.checked', element.checked);
      else if (element.matches('input, textarea, select')) note(query, '.value', element.value);
      for (const name of element.getAttributeNames())
        if (ASSERTED_ATTRIBUTES.test(name)) note(query, name, element.getAttribute(name));
    }
    return { texts: newFirst(texts), roles: newFirst(roles), states: { ...states, ...pageStates() } };
  }

  #layout(): ScreenLayout {
    const html = browser.document.body.innerHTML;
    if (this.#layouts.size > MAX_LAYOUTS) this.#layouts.clear();
    return this.#layouts.get(html) ?? this.#layouts.set(html, this.#readLayout()).get(html)!;
  }

  #readLayout(): ScreenLayout {
    const elements = allElements();
    const ways = elements.map((element) => this.#queriesFor(element));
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
    return { queries, texts: counts('Text'), roles: counts('Role') };
  }

  #queriesFor(element: Element): Query[] {
    const role = element.closest(HIDDEN) ? '' : (this.#accessibility.getRole(element) ?? '');
    const hasRole = (NAMED_ROLES.test(role) || UNNAMED_ROLES.test(role)) && element.type !== 'password';
    const name = hasRole && NAMED_ROLES.test(role) ? this.#nameOf(element) : '';
    const [label] = element.labels ?? [];
    const way = (by: Query['by'], text: string | null | undefined): Query[] =>
      text?.trim() ? [{ by, text: text.replace(/\s+/g, ' ').trim() }] : [];
    return [
      ...(name && name.length <= MAX_NAME_LENGTH ? [{ by: 'Role' as const, text: role, name }] : []),
      ...way('LabelText', label ? ownText(label) : element.getAttribute('aria-label')),
      ...way('PlaceholderText', element.getAttribute('placeholder')),
      ...way('Role', hasRole ? role : ''),
      ...way('Text', element.matches('script, style') ? '' : ownText(element)),
      ...way('TestId', element.getAttribute('data-testid')),
      ...way('root', element === browser.document.body.firstElementChild?.firstElementChild ? 'root' : ''),
      ...(element.getAttribute('class') ?? '')
        .split(/\s+/)
        .flatMap((each) => way('class', /^[a-z_][\w-]*$/i.test(each) ? each : '')),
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

/** What code leaves outside its own elements. */
export function pageStates(): ScreenState['states'] {
  const state = (by: Query['by'], name: string, value: string): [string, string] => [
    JSON.stringify([{ by, text: '' }, name]),
    value,
  ];
  const { title } = browser.document;
  return Object.fromEntries([
    ...(title ? [state('document', '.title', title)] : []),
    ...Object.entries({ ...browser.localStorage }).map(([key, value]) => state('storage', key, String(value))),
  ]);
}

function allElements(): Element[] {
  return [...browser.document.body.querySelectorAll('*')];
}

function ownText(element: Element): string {
  return [...element.childNodes].map((node) => (node.nodeType === TEXT_NODE ? node.textContent : '')).join('');
}
