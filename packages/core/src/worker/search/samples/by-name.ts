import type { TextFormat } from '../../../shared/constraints.ts';
import {
  isVagueName,
  numberMeaningOf,
  singularOf,
  stringMeaningOf,
  wordsOf,
  type NumberMeaning,
  type StringMeaning,
} from '../../../shared/name-meanings.ts';

/** In both tables the most typical value comes first. */
const NUMBERS: Record<NumberMeaning, number[]> = {
  id: [42, 7, 108, 15, 23, 64],
  timeUnits: [2, 3, 10, 30, 1, -1],
  year: [2024, 2023, 2020, 2000, 1999, 1900],
  month: [3, 6, 2, 7, 11, 1, 12],
  day: [15, 10, 28, 1, 29, 30, 31],
  hour: [9, 14, 12, 23, 0],
  minuteOrSecond: [30, 45, 15, 59, 0],
  millisecond: [250, 500, 999, 0],
  timestamp: [1_705_314_600_000, 1_719_835_200_000, 0],
  duration: [1000, 500, 5000, 100, 0],
  status: [200, 201, 404, 500, 400, 401],
  port: [3000, 8080, 443],
  percentage: [25, 10, 50, 100, 0],
  fraction: [0.25, 0.5, 0.1, 0.9, 0.05, 0.75, 1, 0],
  price: [20, 50, 100, 250, 10, 19.99],
  amount: [100, 20, 50, 10, 5, 1],
  age: [30, 45, 18, 65, 12],
  rating: [4, 2, 3, 5, 1],
  latitude: [51.5, 48.9, -33.9],
  longitude: [13.4, 2.35, -74],
  angle: [30, 45, 90, 180, 360],
  pixels: [640, 480, 200, 100, 50, 20],
  radix: [16, 10, 2, 36],
  bytes: [2048, 512, 1_500_000, 0],
  digits: [2, 3, 1, 4, 0],
  pageSize: [10, 20, 5],
  lowerBound: [1, 2, 0, 3],
  upperBound: [5, 10, 3, 4, 100],
  count: [2, 3, 4, 5, 10, 1],
  tolerance: [0.001, 0.1, 0.00001],
};

/** `$` stands for the slot's own name, so that a reader can tell two tokens or two ids apart. */
const STRINGS: Record<StringMeaning, string[]> = {
  uuid: ['00000000-0000-4000-8000-000000000001', '00000000-0000-4000-8000-000000000002'],
  id: ['$-1', '$-2', '$-3'],
  email: ['ada@example.com', 'grace@example.org', 'alan@example.net'],
  imageUrl: ['https://example.com/photo.png', 'https://example.com/cover.jpg', 'https://example.com/thumb.png'],
  url: ['https://example.com/docs', 'https://example.org/blog?page=2', 'https://example.com', '/docs'],
  origin: ['https://example.com', 'https://app.example.org'],
  route: ['/users/42', '/settings', '/'],
  mediaType: ['application/json', 'text/html', 'image/png', 'text/plain; charset=utf-8', 'text/*;q=0.8, */*;q=0.1'],
  authorization: ['Bearer test-token', 'Bearer other-token', `Basic ${btoa('ada:example')}`],
  userAgent: ['Mozilla/5.0 (X11; Linux x86_64) Firefox/120.0', 'curl/8.4.0'],
  cookie: ['theme=dark; lang=en', 'theme=light; Path=/; Max-Age=3600; HttpOnly'],
  headerName: ['content-type', 'accept', 'X-Request-Id'],
  queryString: ['page=2&sort=name', 'q=green%20tea'],
  searchTerm: ['tea', 'garden', 'Green Tea'],
  encoding: ['utf-8', 'latin1'],
  timeZone: ['America/New_York', 'Europe/Berlin', 'UTC', 'Asia/Tokyo', 'America/Sao_Paulo'],
  locale: ['en-US', 'fr-FR', 'de-DE', 'ar-EG', 'ja-JP', 'en'],
  country: ['US', 'DE', 'GB'],
  currency: ['USD', 'EUR'],
  city: ['London', 'Berlin'],
  postcode: ['10115', '94103'],
  ip: ['192.0.2.1', '198.51.100.7', '2001:db8::1'],
  street: ['12 Main Street', '3 Park Lane'],
  phone: ['+12025550123', '+12025550188'],
  extension: ['.txt', '.json', 'png'],
  fileName: ['notes.txt', 'photo.png'],
  folder: ['docs', 'data/reports'],
  path: ['data/notes.txt', 'config.json', '/users/42', 'docs'],
  glob: ['src/**/*.ts', '*.{js,json}'],
  host: ['example.com', 'api.example.com'],
  protocol: ['https', 'http'],
  instant: ['2024-01-15T10:30:00Z', '2024-07-01T12:00:00Z', '2024-01-15'],
  date: ['2024-01-15', '2024-07-01', '2024-01-15T10:30:00Z'],
  time: ['10:30:00', '14:45', '2024-01-15T10:30:00Z'],
  duration: ['15m', '2h', 'PT1H30M'],
  colour: ['#ff8800', '#336699', 'red'],
  version: ['1.2.3', '2.0.0', '2.0.0-rc.1'],
  json: ['{"id":1}', '[1,2]'],
  html: ['<p>Hello <b>world</b></p>', '<a href="/docs">Docs</a>'],
  markdown: ['# Notes\n\nBuy **tea**.', '- one\n- two'],
  csv: ['name,age\nAda,36', 'a,"b,c"'],
  base64: ['aGVsbG8=', 'd29ybGQh'],
  hex: ['c0ffee', '00ff'],
  hash: ['test-$', 'other-$'],
  password: ['Example-pass-1!', 'Another-pass-2!'],
  token: ['test-$', 'other-$'],
  oneTimeCode: ['123456', '654321'],
  method: ['GET', 'POST'],
  separator: [',', '-', ' '],
  boundary: ['boundary', 'next-part'],
  character: ['a', 'Z', '1', ' '],
  slug: ['getting-started', 'release-notes'],
  altText: ['A red teapot', 'A desk lamp', 'A blue notebook'],
  cursor: ['cursor-1', 'cursor-2'],
  cidr: ['192.0.2.0/24', '10.0.0.0/8', '2001:db8::/32'],
  alphabet: ['0123456789', 'abcdefghijklmnopqrstuvwxyz', '01'],
  word: ['apple', 'garden', 'tea'],
  unit: ['kg', 'cm', 'px'],
  icon: ['home', 'search', 'settings'],
  theme: ['dark', 'light'],
  size: ['medium', 'large', 'small'],
  gender: ['female', 'male'],
  provider: ['github', 'google'],
  environment: ['production', 'development'],
  table: ['orders', 'customers'],
  command: ['build', 'deploy'],
  sortKey: ['name', 'price', 'createdAt'],
  sku: ['BOOK-1', 'MUG-2'],
  code: ['WELCOME', 'SPRING'],
  amount: ['19.99', '250'],
  count: ['2', '10', '5'],
  role: ['admin', 'user', 'editor'],
  permission: ['read', 'write'],
  status: ['active', 'pending', 'archived'],
  order: ['asc', 'desc'],
  event: ['change', 'save', 'close'],
  action: ['item/added', 'item/removed'],
  className: ['card', 'highlighted'],
  userName: ['ada', 'grace', 'alan'],
  firstName: ['Ada', 'Grace', 'Alan'],
  lastName: ['Lovelace', 'Hopper', 'Turing'],
  person: ['Ada Lovelace', 'Grace Hopper', 'Alan Turing'],
  company: ['Acme', 'Globex'],
  product: ['Notebook', 'Teapot', 'Lamp'],
  tag: ['news', 'travel', 'food'],
  prefix: ['app', 'cache'],
  suffix: ['-copy', '...'],
  key: ['theme', 'language', 'layout', 'currency', 'region', 'font'],
  kind: ['standard', 'premium'],
  title: ['Quarterly report', 'Release notes', 'Getting started'],
  label: ['Save changes', 'Learn more', 'Overview'],
  name: ['Ada', 'Grace', 'Alan'],
  failure: ['Something went wrong', 'Service unavailable'],
  message: ['See you at noon', 'Thanks for the update', 'Hello, World!'],
  prose: ['A short introduction', 'Notes from the meeting', 'Hello, World!'],
};

const encoded = (claims: object): string => Buffer.from(JSON.stringify(claims)).toString('base64url');

/** Texts that any validator of their format accepts. */
export const VALID_TEXTS: Record<TextFormat, string[]> = {
  email: STRINGS.email,
  url: STRINGS.url.slice(0, 3),
  uuid: STRINGS.uuid,
  instant: STRINGS.instant.slice(0, 2),
  date: STRINGS.date.slice(0, 2),
  time: ['10:30:00', '14:45:00'],
  ip: STRINGS.ip.slice(0, 2),
  phone: STRINGS.phone,
  colour: STRINGS.colour.slice(0, 2),
  json: STRINGS.json,
  base64: STRINGS.base64,
  hex: STRINGS.hex,
  password: STRINGS.password,
  objectId: ['650000000000000000000001', '650000000000000000000002'],
  cuid: ['c000000000000000000000001', 'c000000000000000000000002'],
  ulid: ['01H00000000000000000000001', '01H00000000000000000000002'],
  jwt: [`${encoded({ alg: 'none' })}.${encoded({ sub: '1' })}.test`],
  numeric: ['42', '7'],
  alphanumeric: ['ada', 'grace'],
};

/** Out of order, and without 0 and 1 at the front, under which many wrong formulas give the right result. */
const EVERYDAY_NUMBERS = [3, 7, 2, 5, 8, 4, 9, 6, 10, 1, 0];
const THING_NAMES = ['Travel', 'Gardening', 'Cooking'];
const UNKNOWN = ['test-$', 'other-$', 'third-$'];
/** Where its owner's name tells more, a value has the meaning on the right. */
const NARROWED: [own: RegExp, owner: RegExp, meaning: StringMeaning][] = [
  [/^(url|href)$/, /\b(image|img|avatar|photo|picture|thumbnail|logo)$/, 'imageUrl'],
  [/^(url|original url)$/, /^req$/, 'route'],
  [/^handle$/, /\b(product|collection|page|article|post)\b/, 'slug'],
  [/^title$/, /\b(product|merchandise|variant)\b/, 'product'],
  [/^(message|msg)$/, /\b(err(or)?|exception|fail\w*|warn\w*)\b/, 'failure'],
];
const EVERYDAY_STRINGS = ['hello', 'world', 'apple', 'Hello World', 'foo-bar', 'a', '42', ' padded '];

export const SAMPLE_TEXTS = [...Object.values(STRINGS).flat(), ...THING_NAMES, ...UNKNOWN, ...EVERYDAY_STRINGS];

/** Numbers that a reader would expect under a name. */
export function numbersFor(name: string): number[] {
  const meaning = numberMeaningOf(name);
  return meaning ? NUMBERS[meaning] : EVERYDAY_NUMBERS;
}

const strings = new Map<string, string[]>();

/** Strings that a reader would expect under a name. `owner` names the object or the function that has the slot. */
export function stringsFor(name: string, owner = ''): string[] {
  const key = `${owner} ${name}`;
  return (
    strings.get(key) ?? strings.set(key, stringsUnder(singularUnlessKnown(wordsOf(name)), wordsOf(owner))).get(key)!
  );
}

/** `digits` are no list of digit texts. */
function singularUnlessKnown(words: string): string {
  return stringMeaningOf(words) === 'alphabet' ? words : singularOf(words);
}

function stringsUnder(words: string, owner: string): string[] {
  if (isVagueName(words) || words === '') {
    // As in `parseUrl(input)` or `hexToRgb(value)`.
    const meaning = stringMeaningOf(owner.replace(/ to .*|\bstate$/, ''));
    const samples = meaning ? STRINGS[meaning] : EVERYDAY_STRINGS;
    return samples.map((text) => text.replace('$', meaning!));
  }
  const noun = isVagueName(owner) ? '' : owner;
  const qualified = /^(id|name|type)$/.test(words) ? `${noun} ${words}`.trim() : words;
  const found = NARROWED.find(([own, of]) => own.test(words) && of.test(owner))?.[2] ?? stringMeaningOf(qualified);
  const meaning = found === 'userName' && words === 'name' ? 'person' : found;
  const isOfOwner = meaning === 'id';
  const stem = (
    words.startsWith('sign') && meaning === 'token' ? 'token' : isOfOwner ? qualified.replace(/ \w+$/, '') : words
  )
    .split(' ')
    .slice(-2)
    .join('-');
  const isThing = meaning === 'name' && qualified !== 'name';
  const numbers = numberMeaningOf(words) && numbersFor(words).map(String);
  const samples = isThing
    ? THING_NAMES
    : meaning
      ? STRINGS[meaning]
      : (numbers ?? [...(/[^e]ed$/.test(words) ? [] : UNKNOWN), ...EVERYDAY_STRINGS]);
  return samples.map((text) => text.replace('$', stem));
}

/** A fraction under this name would look like a mistake. */
export function isWholeNumberName(name: string): boolean {
  return numberMeaningOf(name) !== undefined && !/amount|total/i.test(name) && numbersFor(name).every(Number.isInteger);
}
