import { ts } from 'ts-morph';
import { describe } from '../../engine/authors/search/render/values-in-words.ts';
import { withinStyle } from '../../engine/emit/titles.ts';
import type { Mismatch, Seen, Thrown } from '../../shared/jobs/record.ts';
import type { Snapshot } from '../../shared/snapshot.ts';
import type { ExpectCall } from '../../shared/syntax/assertions.ts';

/** A name's outcome: from its verb up to the condition or the input, which may not begin inside a quotation. */
const OUTCOME =
  /^(returns a function that |[\w$]+ (?=returns|resolves|yields|holds|throws|rejects))?(returns?|resolves? to|yields?|holds?|throws?|rejects?|creates|starts with|leaves \S+ (?:with|as)|calls|does not call|logs)\b(?:"[^"]*"|.)*?(?= (?:when|for|with|after) | \(case \d+\)$|$)/;
const MAX_MESSAGE_LENGTH = 64;

/** A test's name with the new outcome in place of the old. A name that does not state the old one stays. */
export function renamed(name: string, assertion: ExpectCall | undefined, mismatch: Mismatch, isAsync: boolean): string {
  return withinStyle(name, (plain) => withNewOutcome(plain, assertion, mismatch, isAsync));
}

function withNewOutcome(name: string, assertion: ExpectCall | undefined, mismatch: Mismatch, isAsync: boolean): string {
  const [outcome, lead = '', verb = ''] = OUTCOME.exec(name) ?? [];
  if (outcome === undefined) return 'thrown' in mismatch ? name : withMentionsReplaced(name, mismatch);
  const rest = name.slice(outcome.length);
  const stating = (text: string): string => lead + text + rest;
  const threw = /^(throw|reject)/.test(verb);
  if ('thrown' in mismatch) {
    const saying = threw && outcome.includes('"') ? quoted(mismatch.thrown) : '';
    return stating((isAsync ? 'rejects' : 'throws') + saying);
  }
  const { matcher, actual } = assertion!;
  if (matcher.startsWith('toThrow')) return stating(`${isAsync ? 'resolves to' : 'returns'} ${told(mismatch.value)}`);
  if (threw) return name;
  if (!matcher.includes('Called')) {
    const statesResult = /^(return|resolve|yield|hold)/.test(verb);
    const checksResult = !ts.isIdentifier(actual) || /result/i.test(actual.text);
    if (statesResult && !checksResult) return name;
    return (
      `${lead}${verb} ${restated(outcome.slice(lead.length + verb.length + 1), mismatch, statesResult)}`.trim() + rest
    );
  }

  const times = mismatch.value.kind === 'array' ? mismatch.value.length : 0;
  const callee = ts.isIdentifier(actual) ? actual.text.replace(/Mock\d*$/, '') : '';
  if (verb === 'logs' && callee.startsWith('console'))
    return times === 0 ? stating('logs nothing') : name.replace('logs nothing', 'logs a message');
  if (!verb.includes('call') || !outcome.split(' ').includes(callee)) return name;
  const often = times === 1 ? '' : times === 2 ? ' twice' : ` ${times} times`;
  return stating(times === 0 ? `does not call ${callee}` : `calls ${callee}${often}`);
}

/** `stated` is what a name says about a value: the whole of it, some fields, or nothing exact. */
function restated(stated: string, { expected, value }: Seen, isResult: boolean): string {
  const [was, now] = [expected, value].map((snapshot) => (snapshot.kind === 'object' ? snapshot : undefined));
  if (stated === told(expected) || stated === 'the object that it was given') return told(value);
  const fields = stated.split(/(, | and )/).map((field) => {
    const key = was?.keys.find((each) => field.startsWith(`${each} `));
    if (key === undefined || !now) return { text: field, isField: false };
    const item = now.items[now.keys.indexOf(key)];
    return { text: `${key} ${item ? told(item) : 'undefined'}`, isField: true };
  });
  if (fields.some(({ isField }) => isField)) return fields.map(({ text }) => text).join('');
  return isResult && (/[\d"]/.test(stated) || (was && !now)) ? told(value) : stated;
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

function quoted({ message }: Thrown): string {
  return message && message.length <= MAX_MESSAGE_LENGTH && !/["\n]/.test(message) ? ` "${message}"` : '';
}
