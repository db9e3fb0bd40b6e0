import {
  numberMeaningOf,
  stringMeaningOf,
  type NumberMeaning,
  type StringMeaning,
} from '../../../shared/name-meanings.ts';

const NUMBERS: Record<NumberMeaning, number[]> = {
  timeUnits: [1, 2, 3, 10, 30, -1],
  year: [2024, 2023, 2020, 2000, 1999, 1900],
  month: [1, 2, 3, 6, 7, 11, 12],
  day: [1, 10, 15, 28, 29, 30, 31],
  hour: [0, 9, 12, 14, 23],
  minuteOrSecond: [0, 15, 30, 45, 59],
  millisecond: [0, 250, 500, 999],
  timestamp: [1_705_314_600_000, 1_719_835_200_000, 0],
  duration: [1000, 100, 500, 5000, 0],
  status: [200, 404, 500, 201, 400, 401],
  port: [3000, 8080, 443],
  percentage: [10, 25, 50, 100, 0],
  fraction: [0.5, 0.25, 0.1, 0.9, 0.05, 0.75, 1, 0],
  price: [100, 20, 50, 250, 10, 19.99],
  amount: [100, 20, 50, 10, 5, 1],
  age: [30, 18, 65, 12],
  lowerBound: [0, 1, 2, 3],
  upperBound: [5, 10, 3, 4, 100],
  count: [1, 2, 3, 4, 5, 10],
  tolerance: [0.001, 0.1, 0.00001],
};

const STRINGS: Record<StringMeaning, string[]> = {
  email: ['ada@example.com', 'grace@example.org'],
  url: ['https://example.com', 'https://example.com/docs?page=2', '/docs'],
  timeZone: ['America/New_York', 'UTC', 'Europe/Berlin', 'Asia/Tokyo', 'America/Sao_Paulo'],
  locale: ['en-US', 'fr-FR', 'de-DE', 'ar-EG', 'ja-JP', 'en'],
  country: ['US', 'DE', 'GB'],
  currency: ['USD', 'EUR'],
  path: ['data/notes.txt', 'config.json', 'docs'],
  host: ['example.com', 'api.example.com'],
  dateOrTime: ['2024-01-15', '2024-01-15T10:30:00Z', '10:30:00'],
  colour: ['#ff8800', 'red'],
  version: ['1.2.3', '2.0.0-beta.1'],
  selector: ['div', 'a.link', '#main > p', 'a[href="x"]', 'li:not(.done)'],
  json: ['{"id":1}', '[1,2]'],
  hex: ['00ff', 'c0ffee'],
  secret: ['s3cret-value', 'Tr0ub4dor&3'],
  method: ['GET', 'POST'],
  separator: [',', '-', ' '],
  character: ['a', 'Z', '1', ' '],
  id: ['a1', 'b2', 'c3'],
  person: ['Ada', 'Grace'],
  key: ['alpha', 'beta', 'gamma'],
  label: ['alpha', 'beta', 'Quarterly report'],
  message: ['hello world', 'Something went wrong', 'Hello, World!'],
};

const EVERYDAY_NUMBERS = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 0];
const EVERYDAY_STRINGS = ['abc', 'hello', 'Hello World', 'a', 'b', '42', 'foo-bar', ' padded '];

/** Numbers that a reader would expect under a name. */
export function numbersFor(name: string): number[] {
  const meaning = numberMeaningOf(name);
  return meaning ? NUMBERS[meaning] : EVERYDAY_NUMBERS;
}

/** Strings that a reader would expect under a name. */
export function stringsFor(name: string): string[] {
  const meaning = stringMeaningOf(name);
  return meaning ? STRINGS[meaning] : EVERYDAY_STRINGS;
}

/** A fraction under this name would look like a mistake. */
export function isWholeNumberName(name: string): boolean {
  return numberMeaningOf(name) !== undefined && !/amount|total/i.test(name) && numbersFor(name).every(Number.isInteger);
}
