import { hash } from 'node:crypto';
import type { Vocabulary } from '../../../shared/facts.ts';
import { numbersFor, stringsFor } from '../../../worker/search/samples/by-name.ts';
import type { Scout } from '../../../worker/seams/framework.ts';
import { PAGE_EVENTS, PICKS, type Query, type UserEvent } from '../scenario.ts';
import { browser, type Element } from './screen.ts';

const FIELDS =
  'textarea, select, input:not([type=checkbox], [type=radio], [type=submit], [type=button], [type=file], [type=hidden])';
const BUTTONS = 'button, input[type=checkbox], input[type=radio], input[type=submit]';
const OTHER_EVENTS = ['doubleClick', 'blur', 'focus', 'mouseEnter', 'mouseLeave', 'mouseDown', 'transitionEnd'];
const ON_PAGE = /"by":"(body|window)"/;
const KEY_EVENTS = ['keyDown', 'keyPress', 'keyUp'];
const KEY_NAME = /^(Enter|Escape|Tab|Home|End|Backspace|Delete|Arrow\w+|[ a-z])$/;
/** How likely each kind of interaction is to be picked. Libraries put handlers on everything, and few of them matter. */
const WEIGHTS = { submit: 12, click: 4, page: 3, invalid: 1.5, typing: 1.5, other: 0.4 };
/** A smaller number in the source is unlikely to be a width or a distance. */
const MIN_PIXELS = 10;
const MAX_BOUNDS = 3;
const USUAL_PIXELS = [375, 1280];
/** Values that pass the usual checks for a kind of field. */
const VALID_BY_KIND: [RegExp, string][] = [
  [/passw/i, 'Sunny-Day-2024!'],
  [/e-?mail|@/i, 'ada@example.com'],
  [/^url\b|website/i, 'https://example.com'],
  [/^tel\b|phone/i, '+14155550123'],
  [/^datetime/, '2024-03-20T09:30'],
  [/^date\b/, '2024-03-20'],
  [/^time\b/, '09:30'],
  [/one-time|\botp\b/i, '482913'],
];

export type ElementEvent = [Element, UserEvent];

/** Something that a user could do now. `key` stays the same when other elements come and go. */
export interface Choice<Step> {
  key: string;
  weight: number;
  steps: Step[];
}

/** The choice that a number stands for, and for 0 the likeliest. Ranking by hash keeps it on its element when others come and go. */
export function picked<Step>(pick: number | undefined, choices: Choice<Step>[]): Step[] {
  if (pick === 0) return choices.toSorted((a, b) => b.weight - a.weight)[0]?.steps ?? [];
  const rank = ({ key, weight }: Choice<Step>): number =>
    -Math.log((Number.parseInt(hash('md5', `${pick} ${key}`).slice(0, 8), 16) + 1) / 2 ** 32) / weight;
  return choices.map((each) => ({ ...each, rank: rank(each) })).sort((a, b) => a.rank - b.rank)[0]?.steps ?? [];
}

/** Offers a pick for each new choice, the likeliest first, and then for each form with one field left empty. */
export function offerNew(
  scout: Scout,
  screen: number,
  choicesFor: (text: string | undefined) => Choice<unknown>[],
): void {
  // What happens to the whole page has another effect on each screen, as when a menu is open. Elements that differ
  // only in a number are the rows of a list, or a counter.
  const idOf = (key: string): string => (ON_PAGE.test(key) ? `${screen} ${key}` : key.replace(/\d+/g, ''));
  for (const text of [undefined, '']) {
    const choices = choicesFor(text);
    const fresh = choices.filter(({ key }) => !scout.knows(idOf(key)));
    if (fresh.length === 0) continue;
    const chosen = Array.from({ length: PICKS }, (_, pick) => picked(pick, choices));
    for (const { key, steps } of fresh.toSorted((a, b) => b.weight - a.weight)) {
      const pick = chosen.indexOf(steps);
      if (pick >= 0) scout.offer(idOf(key), text === undefined ? { pick } : { pick, text });
    }
  }
}

function event([element, query]: [Element, Query], type: string, value?: string): ElementEvent {
  return [element, { kind: 'event', type, query, value }];
}

function choice(weight: number, steps: ElementEvent[], about = steps.at(-1)!): Choice<ElementEvent> {
  const { type, query, value } = about[1];
  const isTold = type.startsWith('key') || query.by === 'window';
  return { key: JSON.stringify([type, query, isTold && value, steps.length > 1]), weight, steps };
}

/** Libraries handle keys on everything, but only code that names a key can tell a press from a click. */
function keysAmong(words: string[]): string[] {
  const named = words.filter((word) => KEY_NAME.test(word));
  return named.some((key) => key.length > 1) || words.includes('keydown') ? [...named, 'a'] : [];
}

/** What could happen to the page as a whole. `strings` and `numbers` are those in the source. */
export function choicesOnPage(
  listensTo: string[],
  { strings, numbers }: Pick<Vocabulary, 'strings' | 'numbers'>,
): Choice<ElementEvent>[] {
  const body: [Element, Query] = [browser.document.body, { by: 'body', text: '' }];
  const window: [Element, Query] = [browser as unknown as Element, { by: 'window', text: '' }];
  const keys = strings.includes('keydown') ? keysAmong(strings) : [];
  const shortcuts = keys.filter((key) => /^[b-z]$/.test(key)).map((key) => `Control+${key}`);
  const bounds = numbers.filter((each) => Number.isInteger(each) && each >= MIN_PIXELS).slice(0, MAX_BOUNDS);
  const pixels = [...new Set([...bounds.flatMap((each) => [each, each + 1]), ...USUAL_PIXELS])];
  return [
    ...[...keys, ...shortcuts].map((key) => choice(WEIGHTS.typing, [event(body, 'keyDown', key)])),
    ...listensTo.flatMap((type) => {
      const { on, measure } = PAGE_EVENTS[type]!;
      const values = measure ? pixels.map(String) : [undefined];
      return values.map((value) =>
        choice(WEIGHTS.page / values.length, [event(on === 'body' ? body : window, type, value)]),
      );
    }),
  ];
}

/** All that a user could do on this screen. `text` is what to type, and `words` are the strings in the source. */
export function choicesOn(
  elements: [Element, Query][],
  text: string | undefined,
  words: string[],
  hasHandler: (element: Element, type: string) => boolean,
): Choice<ElementEvent>[] {
  const keys = keysAmong(words);
  const usable = elements.filter(([element]) => !element.disabled && !element.closest('[aria-hidden="true"]'));
  const typing = (field: [Element, Query], given?: string): ElementEvent =>
    event(field, 'change', valueFor(...field, given));

  // A click on the first thing inside it reaches an element that no query finds.
  const reached = new Set(elements.map(([element]) => element));
  const leadsToClick = ({ parentElement: parent }: Element): boolean => {
    if (!parent || reached.has(parent) || parent.parentElement === browser.document.body) return false;
    reached.add(parent);
    return hasHandler(parent, 'click') || leadsToClick(parent);
  };

  const choices = usable.flatMap((found) => {
    const [element] = found;
    const handles = (type: string): boolean => hasHandler(element, type);
    // Such a menu opens at a pointer's press, which a simulated DOM may lack, or by keyboard.
    if (element.getAttribute('aria-haspopup') && handles('pointerDown') && !handles('click'))
      return [choice(WEIGHTS.click, [event(found, 'keyDown', 'Enter')])];
    if (element.getAttribute('role') === 'tab' && !handles('click'))
      return [choice(WEIGHTS.click, [event(found, 'mouseDown')])];
    if (element.type === 'submit' && element.form) {
      const [, click] = event(found, 'click');
      return [choice(WEIGHTS.submit / 2, [[element, { ...click, submits: true }]])];
    }
    const clickWeight = element.matches('a[href]') ? WEIGHTS.other : WEIGHTS.click;
    return [
      ...(element.matches(BUTTONS) || handles('click') || leadsToClick(element)
        ? [choice(clickWeight, [event(found, 'click')])]
        : []),
      ...(element.matches(FIELDS) ? [choice(WEIGHTS.typing, [typing(found, text)])] : []),
      ...OTHER_EVENTS.filter(handles).map((type) => choice(WEIGHTS.other, [event(found, type)])),
      ...KEY_EVENTS.filter(handles).flatMap((type) =>
        keys.map((key) => choice(WEIGHTS.other, [event(found, type, key)])),
      ),
    ];
  });

  // Chance alone would seldom fill in every field before it submits.
  const fields = usable.filter(([element]) => element.matches(FIELDS));
  // One that is disabled now may be enabled once the form is filled in.
  const buttons = elements.filter(
    ([element]) =>
      element.matches('button:not([role]), input[type=submit]') && !element.closest('[aria-hidden="true"]'),
  );
  for (const form of new Set(fields.map(([element]) => element.form))) {
    const own = fields.filter(([element]) => element.form === form);
    const button = form && buttons.find(([element]) => element.type === 'submit' && element.form === form);
    const empty = own.filter(([element]) => !element.value);
    const filling = (but?: Element): ElementEvent[] =>
      empty.filter(([element]) => element !== but).map((field) => typing(field));
    const ends = button
      ? [event(button, 'click')]
      : [
          ...(form && hasHandler(form, 'submit') ? [event(own[0]!, 'submit')] : []),
          ...buttons.map((each) => event(each, 'click')),
        ];
    for (const [element, end] of ends) {
      const submit: ElementEvent = [element, { ...end, submits: true, endsForm: empty.length > 0 }];
      choices.push(choice(WEIGHTS.submit / ends.length, [...filling(), submit]));
      for (const field of text === undefined ? [] : own) {
        const odd = typing(field, text);
        choices.push(choice(WEIGHTS.invalid / ends.length, [...filling(field[0]), odd, submit], odd));
      }
    }
  }
  return choices;
}

function valueFor(element: Element, query: Query, given: string | undefined): string {
  if (element.options) {
    const others = [...element.options].map(({ value }) => value!).filter((value) => value !== element.value);
    return others.find((value) => value === given) ?? others[(given?.length ?? 0) % others.length] ?? '';
  }
  const name = element.getAttribute('name') ?? query.name ?? query.text;
  if (/^(number|range)$/.test(element.type ?? ''))
    return given === undefined || Number.isNaN(Number(given)) ? String(numbersFor(name)[1]) : given;
  const kind = [element.type, name, element.getAttribute('autocomplete'), query.name ?? query.text].join(' ');
  return given ?? VALID_BY_KIND.find(([pattern]) => pattern.test(kind))?.[1] ?? stringsFor(name)[0]!;
}
