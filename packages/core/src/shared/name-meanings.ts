/** What the name of a parameter or field says about its value. The first pattern that matches the name's words wins. */

const NUMBER_NAMES = {
  timeUnits: /\b(year|month|week|day|hour|minute|(milli)?second)s\b/,
  year: /\byear\b/,
  month: /\bmonth\b/,
  day: /\b(day|date)\b/,
  hour: /\bhour\b/,
  minuteOrSecond: /\b(minute|second)\b/,
  millisecond: /\bmillisecond\b/,
  timestamp: /\b(timestamp|epoch|now|at)$/,
  duration: /\b(ms|delay|timeout|interval|ttl|duration|time|wait)\b/,
  status: /\b(status|code)\b/,
  port: /\bport\b/,
  percentage: /\b(percent|percentage|pct)\b/,
  fraction: /^(p|q|alpha)$|\b(prob|probability|ratio|rate|fraction|weight|opacity|significance|quantile)\b/,
  price: /\b(price|cost|balance|fee|subtotal|salary)\b/,
  amount: /\b(amount|total|cents)\b/,
  age: /\bage\b/,
  lowerBound: /^[ij]$|\b(index|idx|position|pos|offset|start|from|left|min|lower)\b/,
  upperBound: /\b(end|to|right|max|upper|limit)\b/,
  count: /^[nk]$|\b(count|size|length|len|quantity|qty|num|number|page|retries|attempts|depth|width|capacity|id)\b/,
  tolerance: /\b(tolerance|epsilon|eps)\b/,
};

const STRING_NAMES = {
  email: /\be ?mail\b/,
  url: /\b(url|uri|href|link|endpoint|origin)\b/,
  timeZone: /\b(zone|timezone|tz)\b/,
  locale: /\b(locale|lang|language)\b/,
  country: /\b(country|region)\b/,
  currency: /\bcurrency\b/,
  path: /\b(path|file|filename|dir|directory|folder)\b/,
  host: /\b(host|hostname|domain)\b/,
  dateOrTime: /\b(date|time|iso|at)$/,
  colour: /\b(colou?r)\b/,
  version: /^v\d?$|\bversion\b/,
  selector: /\bselector\b/,
  json: /\bjson\b/,
  hex: /\bhex\b/,
  secret: /\b(password|secret|token)\b/,
  method: /\bmethod\b/,
  separator: /\b(separator|delimiter|sep)\b/,
  character: /\b(char|character|letter)\b/,
  id: /\b(id|sku|uuid|slug|hash|code)\b/,
  person: /\b(first name|user|username|author|owner|customer)\b/,
  key: /\b(key|prop|property|field|prefix|tag|type|kind)\b/,
  label: /\b(name|label|title)\b/,
  message: /\b(message|msg|reason|description|comment|body|content|text|sentence)\b/,
};

export type NumberMeaning = keyof typeof NUMBER_NAMES;
export type StringMeaning = keyof typeof STRING_NAMES;

function classifier<Meaning extends string>(patterns: Record<Meaning, RegExp>): (name: string) => Meaning | undefined {
  const known = new Map<string, Meaning | undefined>();
  const meaningOf = (words: string): Meaning | undefined =>
    (Object.keys(patterns) as Meaning[]).find((meaning) => patterns[meaning].test(words));
  return (name) => {
    if (!known.has(name)) {
      const words = name
        .replace(/(?<=[a-z\d])[A-Z]/g, ' $&')
        .replace(/[_-]/g, ' ')
        .toLowerCase();
      known.set(name, meaningOf(words) ?? meaningOf(words.replace(/s$/, '')));
    }
    return known.get(name);
  };
}

export const numberMeaningOf = classifier(NUMBER_NAMES);
export const stringMeaningOf = classifier(STRING_NAMES);
