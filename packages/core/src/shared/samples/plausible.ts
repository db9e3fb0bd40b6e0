/** Values that a reader would expect under a name. The first pattern that matches the name's words wins. */

const NUMBERS: [RegExp, number[]][] = [
  [/\b(year|month|week|day|hour|minute|(milli)?second)s\b/, [1, 2, 3, 10, 30, -1]],
  [/\byear\b/, [2024, 2023, 2020, 2000, 1999, 1900]],
  [/\bmonth\b/, [1, 2, 3, 6, 7, 11, 12]],
  [/\b(day|date)\b/, [1, 10, 15, 28, 29, 30, 31]],
  [/\bhour\b/, [0, 9, 12, 14, 23]],
  [/\b(minute|second)\b/, [0, 15, 30, 45, 59]],
  [/\bmillisecond\b/, [0, 250, 500, 999]],
  [/\b(timestamp|epoch|now|at)$/, [1_705_314_600_000, 1_719_835_200_000, 0]],
  [/\b(ms|delay|timeout|interval|ttl|duration|time|wait)\b/, [1000, 100, 500, 5000, 0]],
  [/\b(status|code)\b/, [200, 404, 500, 201, 400, 401]],
  [/\bport\b/, [3000, 8080, 443]],
  [/\b(percent|percentage|pct)\b/, [10, 25, 50, 100, 0]],
  [
    /^(p|q|alpha)$|\b(prob|probability|ratio|rate|fraction|weight|opacity|significance|quantile)\b/,
    [0.5, 0.25, 0.1, 0.9, 0.05, 0.75, 1, 0],
  ],
  [/\b(price|cost|balance|fee|subtotal|salary)\b/, [100, 20, 50, 250, 10, 19.99]],
  [/\b(amount|total|cents)\b/, [100, 20, 50, 10, 5, 1]],
  [/\bage\b/, [30, 18, 65, 12]],
  [/^[ij]$|\b(index|idx|position|pos|offset|start|from|left|min|lower)\b/, [0, 1, 2, 3]],
  [/\b(end|to|right|max|upper|limit)\b/, [5, 10, 3, 4, 100]],
  [
    /^[nk]$|\b(count|size|length|len|quantity|qty|num|number|page|retries|attempts|depth|width|capacity|id)\b/,
    [1, 2, 3, 4, 5, 10],
  ],
  [/\b(tolerance|epsilon|eps)\b/, [0.001, 0.1, 0.00001]],
];

const STRINGS: [RegExp, string[]][] = [
  [/\be ?mail\b/, ['ada@example.com', 'grace@example.org']],
  [/\b(url|uri|href|link|endpoint|origin)\b/, ['https://example.com', 'https://example.com/docs?page=2', '/docs']],
  [/\b(zone|timezone|tz)\b/, ['America/New_York', 'UTC', 'Europe/Berlin', 'Asia/Tokyo', 'America/Sao_Paulo']],
  [/\b(locale|lang|language)\b/, ['en-US', 'fr-FR', 'de-DE', 'ar-EG', 'ja-JP', 'en']],
  [/\b(country|region)\b/, ['US', 'DE', 'GB']],
  [/\bcurrency\b/, ['USD', 'EUR']],
  [/\b(path|file|filename|dir|directory|folder)\b/, ['data/notes.txt', 'config.json', 'docs']],
  [/\b(host|hostname|domain)\b/, ['example.com', 'api.example.com']],
  [/\b(date|time|iso|at)$/, ['2024-01-15', '2024-01-15T10:30:00Z', '10:30:00']],
  [/\b(colou?r)\b/, ['#ff8800', 'red']],
  [/^v\d?$|\bversion\b/, ['1.2.3', '2.0.0-beta.1']],
  [/\bselector\b/, ['div', 'a.link', '#main > p', 'a[href="x"]', 'li:not(.done)']],
  [/\bjson\b/, ['{"id":1}', '[1,2]']],
  [/\bhex\b/, ['00ff', 'c0ffee']],
  [/\b(password|secret|token)\b/, ['s3cret-value', 'Tr0ub4dor&3']],
  [/\bmethod\b/, ['GET', 'POST']],
  [/\b(separator|delimiter|sep)\b/, [',', '-', ' ']],
  [/\b(char|character|letter)\b/, ['a', 'Z', '1', ' ']],
  [/\b(id|sku|uuid|slug|hash|code)\b/, ['a1', 'b2', 'c3']],
  [/\b(first name|user|username|author|owner|customer)\b/, ['Ada', 'Grace']],
  [/\b(key|prop|property|field|prefix|tag|type|kind)\b/, ['alpha', 'beta', 'gamma']],
  [/\b(name|label|title)\b/, ['alpha', 'beta', 'Quarterly report']],
  [
    /\b(message|msg|reason|description|comment|body|content|text|sentence)\b/,
    ['hello world', 'Something went wrong', 'Hello, World!'],
  ],
];

const EVERYDAY_NUMBERS = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 0];
const EVERYDAY_STRINGS = ['abc', 'hello', 'Hello World', 'a', 'b', '42', 'foo-bar', ' padded '];

function lookup<T>(table: [RegExp, T[]][], fallback: T[]): (name: string) => T[] {
  const known = new Map<string, T[]>();
  return (name) => {
    if (!known.has(name)) {
      const words = name
        .replace(/(?<=[a-z\d])[A-Z]/g, ' $&')
        .replace(/[_-]/g, ' ')
        .toLowerCase();
      const match =
        table.find(([pattern]) => pattern.test(words)) ??
        table.find(([pattern]) => pattern.test(words.replace(/s$/, '')));
      known.set(name, match?.[1] ?? fallback);
    }
    return known.get(name)!;
  };
}

export const numbersFor = lookup(NUMBERS, EVERYDAY_NUMBERS);
export const stringsFor = lookup(STRINGS, EVERYDAY_STRINGS);

export const isTellingNumberName = (name: string): boolean => numbersFor(name) !== EVERYDAY_NUMBERS;
export const isWholeNumberName = (name: string): boolean =>
  isTellingNumberName(name) && !/amount|total/i.test(name) && numbersFor(name).every(Number.isInteger);
export const isTellingStringName = (name: string): boolean => stringsFor(name) !== EVERYDAY_STRINGS;

export const EDGE_NUMBERS = [0, -1, 1, 0.5, -0.5, -2, 1.5, 2.5, 100, -10, 20, 1000, 0.1, 12, 50, -5];
export const DATES = [
  '2024-01-15T10:30:00Z',
  '2024-07-01T12:00:00Z',
  '2023-12-31T23:59:59Z',
  '2024-02-29T00:00:00Z',
  '1999-03-14T06:00:00Z',
];
export const KEYS = ['a', 'b', 'id', 'name'];
export const CHARACTERS = [...'abzAZ019 -_.,:;/\\"\'()[]{}<>=+*#@!?%&|~^$\n\t', 'é', '€', '😀', '\ud800'];
