import { hash } from 'node:crypto';
import { numbersFor, stringsFor } from '../../../worker/search/samples/by-name.ts';
import type { Interaction, Query, UserEvent } from '../scenario.ts';
import { browser, type Element } from './screen.ts';

const FIELDS = 'textarea, select, input:not([type=checkbox], [type=radio], [type=submit], [type=button], [type=file])';
const BUTTONS = 'button, input[type=checkbox], input[type=radio], input[type=submit]';
const OTHER_EVENTS = ['doubleClick', 'blur', 'focus', 'mouseEnter', 'mouseLeave', 'mouseDown', 'transitionEnd'];
const KEY_NAME = /^(Enter|Escape|Tab|Home|End|Backspace|Delete|Arrow\w+| )$/;

/** Events on elements, which together make one interaction. */
type EventSequence = [Element, UserEvent][];

/** The events that an interaction comes down to on this screen. `words` are the strings in the source. */
export function eventsFor(
  { pick, text }: Interaction,
  elements: [Element, Query][],
  words: string[],
  hasHandler: (element: Element, type: string) => boolean,
): EventSequence {
  const keys = [...words.filter((word) => KEY_NAME.test(word)), 'a'];
  const event = (element: Element, query: Query, type: string, value?: string): EventSequence[number] => [
    element,
    { kind: 'event', type, query, value },
  ];
  const usable = elements.filter(([element]) => !element.disabled);
  const typing = (element: Element, query: Query, given?: string): EventSequence[number] =>
    event(element, query, 'change', valueFor(element, query, given));

  const sequences = usable.flatMap(([element, query]): EventSequence[] => {
    const handles = (type: string): boolean => hasHandler(element, type);
    return [
      ...(element.matches(BUTTONS) || handles('click') ? [[event(element, query, 'click')]] : []),
      ...(element.matches(FIELDS) ? [[typing(element, query, text)]] : []),
      ...OTHER_EVENTS.filter(handles).map((type) => [event(element, query, type)]),
      ...(handles('keyDown') ? keys.map((key) => [event(element, query, 'keyDown', key)]) : []),
    ];
  });
  if (words.includes('keydown'))
    sequences.push(...keys.map((key) => [event(browser.document.body, { by: 'body', text: '' }, 'keyDown', key)]));

  // Chance alone would seldom fill in every field before it submits.
  for (const form of browser.document.body.querySelectorAll('form')) {
    const inside = elements.filter(([element]) => element.closest('form') === form);
    const fields = inside.filter(([element]) => element.matches(FIELDS) && !element.disabled);
    const button = inside.find(([element]) => element.type === 'submit');
    const submit = button ? event(...button, 'click') : fields[0] && event(...fields[0], 'submit');
    const filling = fields.filter(([element]) => !element.value).map(([element, query]) => typing(element, query));
    if (submit) sequences.push([...filling, submit]);
  }

  // Ranking by hash keeps a pick on its element when others come and go.
  const rank = (sequence: EventSequence): string => {
    const { type, query, value } = sequence.at(-1)![1];
    return hash('md5', JSON.stringify([pick, type, query, type === 'keyDown' && value, sequence.length > 1]));
  };
  return (
    sequences.map((sequence) => ({ sequence, rank: rank(sequence) })).sort((a, b) => (a.rank < b.rank ? -1 : 1))[0]
      ?.sequence ?? []
  );
}

function valueFor(element: Element, query: Query, given: string | undefined): string {
  if (element.options) {
    const others = [...element.options].map(({ value }) => value!).filter((value) => value !== element.value);
    return others.find((value) => value === given) ?? others[(given?.length ?? 0) % others.length] ?? '';
  }
  const label = `${element.getAttribute('type') ?? ''} ${query.name ?? query.text}`.replace(/^text /, '').trim();
  if (!/^(number|range)$/.test(element.type ?? '')) return given ?? stringsFor(label)[0]!;
  return given === undefined || Number.isNaN(Number(given)) ? String(numbersFor(label)[1]) : given;
}
