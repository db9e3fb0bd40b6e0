import { ts } from 'ts-morph';
import type { ExpectCall } from '../gate/form.ts';
import { describe } from '../search/render/values-in-words.ts';
import type { Snapshot } from '../search/run/snapshot.ts';
import type { Mismatch, Seen, Thrown } from './observation.ts';

/** A name's outcome: from its verb up to the condition or the input, which may not begin inside a quotation. */
const OUTCOME =
  /^(makes .+? )?(returns?|resolves? to|yields?|holds?|throws?|rejects?|creates|starts with|leaves \S+ (?:with|as)|calls|does not call|logs)\b(?:"[^"]*"|.)*?(?= (?:when|for|with|after) | \(case \d+\)$|$)/;
const MAX_MESSAGE_LENGTH = 50;

/** A test's name with the new outcome in place of the old. A name that does not state the old one stays. */
export function renamed(name: string, assertion: ExpectCall | undefined, mismatch: Mismatch, isAsync: boolean): string {
  const [outcome, lead = '', verb = ''] = OUTCOME.exec(name) ?? [];
  if (outcome === undefined) return name;
  const rest = name.slice(outcome.length);
  const stating = (text: string): string => lead + (lead ? text.replace(/^(\w+?)s\b/, '$1') : text) + rest;
  const threw = /^(throw|reject)/.test(verb);
  if ('thrown' in mismatch) {
    const saying = threw && outcome.includes('"') ? quoted(mismatch.thrown) : '';
    return stating((isAsync ? 'rejects' : 'throws') + saying);
  }
  const { matcher, actual } = assertion!;
  if (matcher.startsWith('toThrow')) return stating(`${isAsync ? 'resolves to' : 'returns'} ${told(mismatch.value)}`);
  if (threw) return name;
  if (!matcher.includes('Called')) return withValues(outcome, lead + verb, matcher, mismatch) + rest;

  const times = mismatch.value.kind === 'array' ? mismatch.value.length : 0;
  const callee = ts.isIdentifier(actual) ? actual.text.replace(/Mock\d*$/, '') : '';
  if (verb === 'logs' && callee.startsWith('console'))
    return times === 0 ? stating('logs nothing') : name.replace('logs nothing', 'logs a message');
  if (!verb.includes('call') || !outcome.split(' ').includes(callee)) return name;
  const often = times === 1 ? '' : times === 2 ? ' twice' : ` ${times} times`;
  return stating(times === 0 ? `does not call ${callee}` : `calls ${callee}${often}`);
}

function withValues(outcome: string, opening: string, matcher: string, { expected, value }: Seen): string {
  const stated = outcome.slice(opening.length + 1);
  const statesWhole =
    stated === told(expected) ||
    stated === 'the object that it was given' ||
    (matcher === 'toHaveLength' && stated.startsWith(`${told(expected)} `));
  if (statesWhole || (expected.kind === 'object' && value.kind !== 'object' && /^(ret|res)/.test(opening)))
    return `${opening} ${told(value)}`;
  if (expected.kind !== 'object' || value.kind !== 'object') return outcome;
  const fields = stated.split(/(, | and )/).map((field) => {
    const key = expected.keys.find((each) => field.startsWith(`${each} `));
    const now = key === undefined ? undefined : value.items[value.keys.indexOf(key)];
    return key === undefined ? field : `${key} ${now ? told(now) : 'undefined'}`;
  });
  return `${opening} ${fields.join('')}`;
}

function told(snapshot: Snapshot): string {
  return describe(snapshot).replaceAll("'", '"');
}

function quoted({ message }: Thrown): string {
  return message && message.length <= MAX_MESSAGE_LENGTH && !/["\n]/.test(message) ? ` "${message}"` : '';
}
