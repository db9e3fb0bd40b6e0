import { ts } from 'ts-morph';
import { errorInWords } from '../../engine/authors/search/render/errors.ts';
import { callsInWords, isSuccess } from '../../engine/authors/search/render/outcomes.ts';
import { at } from '../../engine/authors/search/render/matchers.ts';
import { describe, fieldInWords } from '../../engine/authors/search/render/values-in-words.ts';
import { baseFormOf, withinStyle } from '../../engine/emit/titles.ts';
import type { Mismatch, Seen } from '../../shared/jobs/record.ts';
import type { Snapshot } from '../../shared/snapshot.ts';
import type { ExpectCall } from '../../shared/syntax/assertions.ts';
import { isVerb } from '../../shared/verbs.ts';

/** A name's outcome: from its verb up to the condition or the input, which may not begin inside a quotation. */
const OUTCOME =
  /^(returns a function that |[\w$]+ (?=returns|resolves|yields|holds|throws|rejects|passes on))?(returns?|resolves? to|yields?|holds?|throws?|rejects(?: with)?|reject|refuses to|fails to|passes on|creates|starts with|leaves \S+ (?:with|as|at)|calls|does not call|does not throw|logs)\b(?:"[^"]*"|.)*?(?=(?<!an object) (?:when|for|with|after|before|on a new) | \(case \d+\)$|, in |$)/;
const CIRCUMSTANCE = / (?:when|after|before|on a new) |, in |$/;

/** A test's name with the new outcome in place of the old. A name that does not state the old one stays. */
export function renamed(name: string, assertion: ExpectCall | undefined, mismatch: Mismatch, isAsync: boolean): string {
  return withinStyle(name, (plain) => withNewOutcome(plain, assertion, mismatch, isAsync));
}

function withNewOutcome(name: string, assertion: ExpectCall | undefined, mismatch: Mismatch, isAsync: boolean): string {
  const [outcome, lead = '', verb = ''] = OUTCOME.exec(name) ?? [];
  if (outcome === undefined) {
    const isPurpose = isVerb(baseFormOf(name.split(' ')[0]!));
    const rest = name.slice(name.search(CIRCUMSTANCE));
    if ('thrown' in mismatch) return isPurpose ? errorInWords(mismatch.thrown, isAsync)[0] + rest : name;
    const isLost =
      isPurpose && isSuccess(mismatch.expected) && !isSuccess(mismatch.value) && !assertion!.matcher.includes('Called');
    return isLost ? `returns ${told(mismatch.value)}${rest}` : withMentionsReplaced(name, mismatch);
  }
  const rest = name.slice(outcome.length);
  const stating = (text: string): string => lead + text + rest;
  const threw = /^(throw|reject|refuses|fails|passes on)/.test(verb);
  if ('thrown' in mismatch) {
    const [brief, saying = brief] = errorInWords(mismatch.thrown, isAsync);
    return stating(threw && outcome.includes('"') ? saying : brief);
  }
  const { matcher, actual, modifiers } = assertion!;
  if (matcher.startsWith('toThrow') || modifiers.includes('rejects'))
    return stating(`${isAsync ? 'resolves to' : 'returns'} ${told(mismatch.value)}`);
  if (threw) return name;
  if (!matcher.includes('Called')) {
    const statesResult = /^(return|resolve|yield|hold)/.test(verb);
    const checksResult = !ts.isIdentifier(actual) || /result/i.test(actual.text);
    if (statesResult && !checksResult) return name;
    const field = /^leaves (\S+) a[st]$/.exec(verb)?.[1];
    const now = field === undefined ? undefined : at(mismatch.value, field.split('.'));
    if (now) return stating(`${verb} ${told(now)}`);
    return (
      `${lead}${verb} ${restated(outcome.slice(lead.length + verb.length + 1), mismatch, statesResult)}`.trim() + rest
    );
  }

  const times = mismatch.value.kind === 'array' ? mismatch.value.length : 0;
  const mock = ts.isIdentifier(actual) ? actual.text.replace(/Mock\d*$/, '') : '';
  const callee =
    outcome
      .split(' ')
      .find((word) => word.includes('.') && mock.toLowerCase().endsWith(word.split('.').at(-1)!.toLowerCase())) ?? mock;
  if (verb === 'logs' && callee.startsWith('console')) {
    if (times === 0) return stating('logs nothing');
    return /^logs (nothing|")/.test(outcome) ? stating('logs a message') : name;
  }
  if (!verb.includes('call') || !outcome.split(' ').includes(callee)) return name;
  // The arguments that the name gave are part of the old outcome.
  return (
    lead +
    callsInWords(callee, mismatch.value) +
    (verb === 'calls' ? rest.replace(/^ with .*?(?= (?:when|after) |, in |$)/, '') : rest)
  );
}

/** `stated` is what a name says about a value: the whole of it, some fields, or nothing exact. */
function restated(stated: string, { expected, value }: Seen, isResult: boolean): string {
  const [was, now] = [expected, value].map((snapshot) => (snapshot.kind === 'object' ? snapshot : undefined));
  if (stated === told(expected) || stated === 'the object that it was given') return told(value);
  const fields = stated.split(/(, | and )/).map((field) => {
    if (field === told(expected)) return { text: told(value), isField: true };
    const path = field.replace(/^no /, '').split(' ')[0]!.split('.');
    const isField =
      now !== undefined && (at(was, path) !== undefined || (was !== undefined && field.startsWith('no ')));
    return { text: isField ? fieldInWords(path.join('.'), at(now, path)).replace(/\\?'/g, '"') : field, isField };
  });
  if (fields.some(({ isField }) => isField)) return fields.map(({ text }) => text).join('');
  return isResult && (/[\d"]/.test(stated) || (was && !now) || (isSuccess(expected) && !isSuccess(value)))
    ? told(value)
    : stated;
}

/** For a name in another form, such as `GET / responds 400 with "No id"`: each old value that it mentions just once. */
function withMentionsReplaced(name: string, { expected, value }: Pick<Seen, 'expected' | 'value'>): string {
  if (expected.kind === 'object' && value.kind === 'object')
    return expected.keys.reduce((text, key, index) => {
      const now = value.items[value.keys.indexOf(key)];
      return now ? withMentionsReplaced(text, { expected: expected.items[index]!, value: now }) : text;
    }, name);
  const start = name.search(/ (when|for|after) |$/);
  const parts = `${name.slice(0, start)} `.split(` ${told(expected)} `);
  const isSameKind = expected.kind === 'primitive' && value.kind === 'primitive';
  return isSameKind && parts.length === 2 ? parts.join(` ${told(value)} `).trimEnd() + name.slice(start) : name;
}

function told(snapshot: Snapshot): string {
  return describe(snapshot).replace(/\\?'/g, '"');
}
