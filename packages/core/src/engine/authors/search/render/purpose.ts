// What a function is for, in words taken from its doc comment and its names.
import type { FileFacts, Subject } from '../../../../shared/facts.ts';
import { isVerb, RESULT_VERBS, splitName } from '../../../../shared/verbs.ts';
import { baseFormOf, thirdPersonOf } from '../../../emit/titles.ts';
import { withArticle } from './values-in-words.ts';

const MAX_SUMMARY_LENGTH = 72;
const DETAIL = /\s(?:using|based on|according to|by \w+ing|such as)\s|,\s(?:which|\w+ing)\s|\s\(/;
const PREPOSITION = /^(by|to|from|for|with|in|into|on|at|as|if|of|or|and|up|out|between)$/;
/** A class with such a name is about what the rest of its name says. */
const ROLE = /^(service|repository|repo|controller|resolver|api|dao|gateway)$/;
const ALSO_NOUN = /^(sign|count|scale|hash|mask|balance|cycle|mark|charge|slice|partition|group)$/;
/** It tells one function from its variant, and is no part of what either gives. */
const VARIANT = /^(a?sync|sorted|fast|simple|safe|unsafe|internal|impl|deep)$/;
/** A number with such a name says how much is done, and is not what it is done to. */
const MEASURE = /\b(size|count|length|index|amount|limit|ms|delay|timeout)$/;
const ADJECTIVE = /^(valid|empty|active|equal|same|open|ready|safe|even|odd|finite|blank)$|(ed|[ai]ble|ive|ful|ous)$/;
const ABBREVIATIONS: Record<string, string> = { gen: 'generate', calc: 'calculate', fmt: 'format' };
const FILLER =
  /^(dto|input|data|body|payload|params|args|options|opts|props|value|val|str|obj|arr|arg\d*|id|sync|async)$/;

/** What a parameter with a filler for a name holds. */
const CONTENTS: Record<string, string> = {
  str: 'string',
  arr: 'array',
  obj: 'object',
  val: 'value',
  value: 'value',
  data: 'data',
  payload: 'payload',
  body: 'body',
};
/** A function that is named for its role, such as `userMapper`, does that to what the rest of its name says. */
const AGENTS: Record<string, string> = {
  mapper: 'map',
  formatter: 'format',
  parser: 'parse',
  validator: 'validate',
  serializer: 'serialize',
  converter: 'convert',
  transformer: 'transform',
  normalizer: 'normalize',
};

/** Such as `returns the number of days in the month`: a doc comment's first sentence, if it is a short statement. */
export function summaryOf(doc: string | undefined): string | undefined {
  const text = (doc ?? '').replace(/\[([^\]]+)\]\(\S+\)|\{@link ([^}]+)\}/g, '$1$2').replace(/[`*]/g, '');
  const [whole = ''] = text.replace(/^This (function|method) /, '').split(/\.(?:\s|$)|\n\s*\n/);
  // How it is done, or an aside, can go if the sentence is too long with it.
  const sentence = whole.length > MAX_SUMMARY_LENGTH ? whole.split(DETAIL)[0]! : whole;
  const [first = '', ...rest] = sentence.trim().split(/\s+/);
  const base = baseFormOf(first.toLowerCase());
  const hasObject = /^[A-Z][a-z]+s$/.test(first) && /^(the|an?|out|up)$/.test(rest[0] ?? '');
  const verb = hasObject ? base : [first.toLowerCase(), base].find((word) => word === 'return' || isVerb(word));
  const summary = verb && rest.length > 0 ? [thirdPersonOf(verb), ...rest].join(' ') : '';
  // One test does not show an alternative or a second action.
  const isPlain = /^[\p{L}\d ,'"/-]+$/u.test(summary) && !/\b(if|or|and|unless|otherwise|when)\b/.test(summary);
  return isPlain && summary.length <= MAX_SUMMARY_LENGTH ? summary : undefined;
}

/** Such as `finds the user by id`, for `UsersService.findById`. `gives` is the verb for a name that is a noun. */
export function purposeOf(subject: Subject, { shapes }: FileFacts, gives: string | undefined): string | undefined {
  const words = splitName(subject.titles.at(-1)!)
    .filter(
      (word, at, all) =>
        at === 0 || at < all.length - 1 || !VARIANT.test(word) || (all.length === 2 && all[0] === 'get'),
    )
    .map((word, at) => (at === 0 && Object.hasOwn(ABBREVIATIONS, word) ? ABBREVIATIONS[word]! : word));
  // `keyBetween(a, b)` is a phrase only with its parameters.
  const names = subject.signatures[0]?.parameters.map(({ name }) => name) ?? [];
  if (words.at(-1) === 'between' && names.length > 1) words.push(`${names[0]} and ${names[1]}`);
  // `expiresIn` and `startsWith` end in a verb.
  if (/s (in|with)$/.test(words.join(' '))) return undefined;
  const [first, ...rest] = words;
  if (subject.purpose) return subject.purpose;
  if (first === undefined || subject.use === 'new' || /^(is|has|can|should|default|use)$/.test(first)) return undefined;
  const session = /^(log|sign) ?(in|out|up)$/.exec(words.join(' '));
  if (session) return `${session[1]}s ${session[2]}`;
  const noun = (name: string[]): string | undefined =>
    gives && name.length > 0 && name.join('').length > 2
      ? `${gives} the ${name.join(' ').replace(/ (of|for|at|from|by)$/, '')}`
      : undefined;
  if (subject.use === 'get') return noun(words);
  if (subject.use === 'set') return `sets the ${words.join(' ')}`;
  if (first === 'get' && rest.length > 0 && !PREPOSITION.test(rest[0]!) && !/^(all|one|many)$/.test(rest[0]!))
    return noun(rest);
  const agent = Object.hasOwn(AGENTS, rest.at(-1) ?? '') && !isVerb(first) ? AGENTS[rest.at(-1)!] : undefined;
  if (Object.hasOwn(AGENTS, first) && rest.length === 0) return `${thirdPersonOf(AGENTS[first]!)} its input`;
  if (first === 'to' && rest.length > 0 && gives && subject.receiver !== undefined)
    return `converts the ${subject.titles.at(-2)} to ${/^\p{Lu}+$|s$/u.test(rest.at(-1)!) ? rest.join(' ') : withArticle(rest.join(' '))}`;
  if (agent) return `${thirdPersonOf(agent)} the ${words.slice(0, -1).join(' ')}`;
  // A function that gives nothing is named for what it does, unless it answers a request through a callback.
  const answers = /^_?req(uest)?$/.test(subject.signatures[0]?.parameters[0]?.name ?? '');
  if (!isVerb(first) && (gives || words.length > 1 || answers))
    return gives && words.some((word) => word === 'to' || first === 'from')
      ? `converts ${words.join(' ')}`
      : noun(words);

  const verb = { lookup: 'looks up', del: 'deletes', concat: 'concatenates' }[first] ?? thirdPersonOf(first);
  const quantity = /^(all|one|many)$/.test(rest[0] ?? '') ? rest.shift() : undefined;
  const told = rest.map((word, at) =>
    rest[at - 1] === 'and' && at < rest.length - 1 && isVerb(word) ? `${thirdPersonOf(word)} the` : word,
  );
  if (rest.length > 0 && !PREPOSITION.test(rest[0]!)) return `${verb} ${quantity ?? 'the'} ${told.join(' ')}`;

  const [signature] = subject.signatures;
  const owner = splitName(subject.titles.at(-2) ?? '');
  const result = signature && shapes[signature.returns];
  const named = RESULT_VERBS.has(first) ? result?.kind === 'object' && result.name : signature?.parameters[0]?.name;
  if (MEASURE.test(splitName(named || '').join(' '))) return undefined;
  const own = splitName(named || '').filter((word) => !FILLER.test(word) && word !== first && word.length > 2);
  const isAboutOwner =
    ROLE.test(owner.at(-1) ?? '') &&
    owner.length > 1 &&
    /^(create|find|get|list|update|remove|delete|save|add)$/.test(first);
  const object = isAboutOwner ? singularOf(owner.slice(0, -1).join(' ')) : own.join(' ');
  if (!object && ALSO_NOUN.test(first) && rest.length === 0) return noun(words);
  if (!object)
    return RESULT_VERBS.has(first) || !signature?.parameters.some(({ isOptional, isRest }) => isRest || !isOptional)
      ? undefined
      : [verb, Object.hasOwn(CONTENTS, named || '') ? `the ${CONTENTS[named as string]}` : 'its input', ...rest].join(
          ' ',
        );
  if (/^(post|put|save|send|write|upload|publish)$/.test(first) && /^(url|endpoint|path)$/.test(object))
    return `${verb} to the ${object}`;
  const isPlural = quantity === 'all' || quantity === 'many' || (isAboutOwner && first === 'list');
  return [
    verb,
    quantity === 'all' ? 'all' : 'the',
    isPlural ? thirdPersonOf(singularOf(object)) : object,
    ...rest,
  ].join(' ');
}

/** Such as `a plain object` or `valid input`: what a function that is named `isSomething` says yes to. */
export function predicateOf({ titles, signatures: [signature] }: Subject): string | undefined {
  const [first, ...words] = splitName(titles.at(-1)!);
  if (first !== 'is' || words.length === 0 || signature?.parameters.length !== 1) return undefined;
  if (words.some((word) => PREPOSITION.test(word))) return undefined;
  return ADJECTIVE.test(words.at(-1)!) ? `${words.join(' ')} input` : withArticle(words.join(' '));
}

function singularOf(noun: string): string {
  return noun.replace(/ies$/, 'y').replace(/(?<=ss|sh|ch|x)es$|(?<![su])s$/, '');
}
