import { codeOf } from '../../../shared/print/mock-helpers.ts';
import { call, construct, free, get, globalName, literal, object, type Expr } from '../../../shared/program.ts';
import { stringsFor } from './by-name.ts';
import type { Build, BuiltinKit } from './kit.ts';
import { URLS } from './scalars.ts';

const MAX_NAMES = 4;
const MAX_SCHEMA_FIELDS = 16;
const KEYS = ['Enter', 'Escape', 'ArrowDown', 'Tab', 'a', ' '];
const MARKUP = [
  '<a href="/docs">Docs</a><button>Save</button>',
  '<ul><li class="active">One</li><li>Two</li></ul>',
  '<label>Name <input name="name" value="Ada"></label><input type="checkbox" disabled>',
];

export const snippet = (print: string, ...items: Expr[]): Expr => ({
  kind: 'snippet',
  run: `(${items.map((_, index) => `$${index}`).join(', ')}) => ${print}`,
  print,
  items,
});

/** Names and values, under the names that the code looks up. */
function entriesOf(kit: BuiltinKit, names: string[], usual: string): [string, Expr][] {
  const chosen = names.filter(() => kit.choose([true, true, true, false])).slice(0, MAX_NAMES);
  return (names.length > 0 ? chosen : [usual]).map((name) => [name, kit.text(name)]);
}

/** With no shape, the search may drop any of its entries. */
const dictionary = (entries: [string, Expr][]): Expr => object(entries);
const headers = (kit: BuiltinKit): Expr => dictionary(entriesOf(kit, kit.vocabulary.lookups?.headers ?? [], 'accept'));

function url(kit: BuiltinKit): Expr {
  const names = kit.vocabulary.lookups?.params ?? [];
  const query = new URLSearchParams(
    names.slice(0, MAX_NAMES).map((name): [string, string] => [name, stringsFor(name)[0]!]),
  );
  return kit.sample(names.length > 0 ? [`https://example.com/docs?${query}`, ...URLS] : URLS, 'url');
}

/** Code that turns a form into an object names its fields only in a schema, which wants them all. */
function formFields(kit: BuiltinKit): Expr {
  const { calls = [], lookups = {} } = kit.vocabulary;
  const required = calls.includes('fromEntries') ? (lookups.schemaFields ?? []).slice(0, MAX_SCHEMA_FIELDS) : [];
  const others = (lookups.form ?? []).filter((name) => !required.includes(name));
  const optional = required.length > 0 && others.length === 0 ? [] : entriesOf(kit, others, 'email');
  return dictionary([...required.map((name): [string, Expr] => [name, kit.text(name)]), ...optional]);
}

function formData(kit: BuiltinKit): Expr {
  return { kind: 'snippet', run: codeOf('formDataOf'), print: 'formDataOf($0)', items: [formFields(kit)] };
}

/** Its body is of a kind that the code reads. */
function request(kit: BuiltinKit): Expr {
  const { calls = [], keys } = kit.vocabulary;
  const bodies: (() => Expr)[] = [];
  const record = (): Expr => object([['name', kit.text('name')]]);
  if (calls.includes('json')) bodies.push(() => call(get(globalName('JSON'), 'stringify'), record()));
  if (calls.includes('formData')) bodies.push(() => construct('URLSearchParams', formFields(kit)));
  if (calls.includes('text') || calls.includes('arrayBuffer') || keys.includes('body'))
    bodies.push(() => kit.text('data'));
  const body = kit.choose([...bodies, ...bodies, undefined])?.();
  const method = body ? 'POST' : kit.choose(['GET', 'GET', 'HEAD', 'POST', 'DELETE', 'OPTIONS']);
  const options: [string, Expr][] = [];
  if (method !== 'GET') options.push(['method', free(method)]);
  if (keys.includes('headers')) options.push(['headers', headers(kit)]);
  if (body) options.push(['body', body]);
  return construct('Request', url(kit), ...(options.length > 0 ? [object(options)] : []));
}

/** An element that a simple CSS selector, such as `a.link[href]`, finds. */
export function markupFor(selector: string): string {
  const parts = selector.replace(/:not\([^)]*\)|::?[\w-]+(\([^)]*\))?/g, '').trim();
  return parts.split(/\s*>\s*|\s+(?![^[]*\])/).reduceRight((inner, part) => {
    const tag = /^[a-z][\w-]*/i.exec(part)?.[0] ?? 'div';
    const attributes = [...part.matchAll(/\.([\w-]+)|#([\w-]+)|\[([\w-]+)(?:\W?=["']?([^\]"']*))?[^\]]*\]/g)].map(
      ([, name, id, attribute, value = '1']) =>
        name ? ` class="${name}"` : id ? ` id="${id}"` : ` ${attribute}="${value}"`,
    );
    const opening = `<${tag}${attributes.join('')}>`;
    return /^(input|img|br|hr|meta|link)$/.test(tag) ? opening : `${opening}${inner}</${tag}>`;
  }, 'Text');
}

/** Markup that the code's selectors and attributes find something in. */
function markup(kit: BuiltinKit): Expr {
  const { selectors = [], attributes = [] } = kit.vocabulary.lookups ?? {};
  const wanted = [...selectors, ...attributes.map((name) => `[${name}]`)].map(markupFor);
  if (wanted.length === 0) return kit.sample(MARKUP, 'html');
  const [first, second] = [kit.choose(wanted), kit.choose(wanted.slice(1)) ?? ''];
  return kit.sample([first + second, first, first.replace('Text', second), ...MARKUP], 'html');
}

const assigned = (target: Expr, key: string, value: Expr): Expr =>
  call(get(globalName('Object'), 'assign'), target, object([[key, value]]));

/** Some code ignores what is not in the page, so a type that the body or its child can have may get one of those. */
function element(tag: string, place?: 'body' | 'anywhere'): Build {
  return (kit) => {
    if (!('document' in globalThis)) return undefined;
    const made = call(get(globalName('document'), 'createElement'), literal(tag));
    if (tag === 'img') return made;
    if (/^(input|textarea)$/.test(tag)) return assigned(made, 'value', kit.text('text'));
    if (!place || kit.choose([true, false])) return assigned(made, 'innerHTML', markup(kit));
    const body = assigned(get(globalName('document'), 'body'), 'innerHTML', markup(kit));
    return place === 'anywhere' && kit.choose([false, true]) ? get(get(body, 'children'), '0') : body;
  };
}

const event =
  (type: string, name: string, init: (kit: BuiltinKit) => [string, Expr][]): Build =>
  (kit) =>
    type in globalThis ? construct(type, literal(name), object(init(kit))) : undefined;
const modifiers = (kit: BuiltinKit): [string, Expr][] =>
  ['ctrlKey', 'shiftKey', 'altKey', 'metaKey'].flatMap((key) =>
    kit.choose([false, false, false, true]) ? [[key, literal(true)]] : [],
  );
const pointer = (kit: BuiltinKit): [string, Expr][] => [
  ['clientX', kit.sample([40, 120, 0])],
  ['clientY', kit.sample([25, 80, 0])],
  ...modifiers(kit),
];

export const WEB = {
  URL: (kit) => construct('URL', url(kit)),
  URLSearchParams: (kit) =>
    construct('URLSearchParams', dictionary(entriesOf(kit, kit.vocabulary.lookups?.params ?? [], 'page'))),
  Headers: (kit) => construct('Headers', headers(kit)),
  FormData: formData,
  Request: request,
  Response(kit) {
    const status = kit.choose([200, 200, 200, 201, 400, 401, 404, 429, 500]);
    const body = kit.hasArguments ? call(get(globalName('JSON'), 'stringify'), kit.argument(0)) : kit.text('body');
    const names = kit.vocabulary.lookups?.headers ?? [];
    const options: [string, Expr][] = [['status', free(status)]];
    return construct('Response', body, object(names.length > 0 ? [...options, ['headers', headers(kit)]] : options));
  },
  Blob: (kit) =>
    construct('Blob', { kind: 'array', items: [kit.text('content')] }, object([['type', free('text/plain')]])),
  File: (kit) =>
    construct(
      'File',
      { kind: 'array', items: [kit.text('content')] },
      kit.text('fileName'),
      // It would otherwise be the time of the run.
      object([
        ['type', kit.sample(['text/plain', 'image/png'], 'contentType')],
        ['lastModified', literal(0)],
      ]),
    ),
  ReadableStream: (kit) =>
    snippet(
      'new ReadableStream({ start(controller) { $0.forEach((chunk) => controller.enqueue(chunk)); controller.close(); } })',
      kit.list('chunk'),
    ),
  WritableStream: () =>
    construct('WritableStream', object([['write', { kind: 'function', parameters: [], items: [] }]])),
  AbortController: () => construct('AbortController'),
  AbortSignal: (kit) =>
    kit.choose([false, false, true])
      ? call(get(globalName('AbortSignal'), 'abort'))
      : get(construct('AbortController'), 'signal'),
  EventTarget: () => construct('EventTarget'),
  KeyboardEvent: event('KeyboardEvent', 'keydown', (kit) => [['key', kit.sample(KEYS)], ...modifiers(kit)]),
  MouseEvent: event('MouseEvent', 'click', pointer),
  Document: (kit) =>
    'DOMParser' in globalThis
      ? call(get(construct('DOMParser'), 'parseFromString'), kit.sample(MARKUP, 'html'), literal('text/html'))
      : undefined,
  Node: element('div', 'anywhere'),
  ParentNode: element('div', 'body'),
  Element: element('div', 'anywhere'),
  HTMLElement: element('div', 'body'),
  HTMLDivElement: element('div'),
  HTMLAnchorElement: element('a'),
  HTMLButtonElement: element('button'),
  HTMLFormElement: element('form'),
  HTMLImageElement: element('img'),
  HTMLInputElement: element('input'),
  HTMLSelectElement: element('select'),
  HTMLTextAreaElement: element('textarea'),
} satisfies Record<string, Build>;
