/** What the name of a parameter or field says about its value. The first pattern that matches the name's words wins. */

const NUMBER_NAMES = {
  id: /\b(id|pk)$/,
  timeUnits: /\b(year|month|week|day|hour|minute|(milli)?second)s\b/,
  year: /\byear\b/,
  month: /\bmonth\b/,
  day: /\b(day|date)\b/,
  hour: /\bhour\b/,
  minuteOrSecond: /\b(minute|second)\b/,
  millisecond: /\bmillisecond\b/,
  timestamp: /\b(timestamp|epoch|now|at)$/,
  duration: /\b(ms|delay|timeout|interval|ttl|duration|time|wait|max age|expires in)\b/,
  status: /\b(status|code)\b/,
  port: /\bport\b/,
  percentage: /\b(percent|percentage|pct|progress|discount)\b/,
  fraction: /^(p|q|t|alpha)$|\b(prob|probability|ratio|rate|fraction|weight|opacity|threshold|factor)\b/,
  price: /\b(price|cost|balance|fee|subtotal|salary|tax|revenue|budget)\b/,
  amount: /\b(amount|total|cents|points|credits|stock)\b/,
  age: /\bage\b/,
  rating: /\b(rating|stars|priority|level|rank)\b/,
  latitude: /\b(lat|latitude)\b/,
  longitude: /\b(lng|lon|longitude)\b/,
  angle: /\b(angle|degrees|deg|hue)\b/,
  pixels: /\b(width|height)$/,
  radix: /\bradix\b/,
  bytes: /\b(bytes|file size)$/,
  digits: /\b(precision|digits|decimals|places|indent)\b/,
  pageSize: /\b(per page|page size|take)\b/,
  lowerBound: /^[ij]$|\b(index|idx|position|pos|offset|skip|start|from|left|min|lower)\b/,
  upperBound: /\b(end|to|right|max|upper|limit)\b/,
  count: /^[nk]$|\b(count|size|length|len|quantity|qty|num|number|page|retries|attempts|depth|capacity)\b/,
  tolerance: /\b(tolerance|epsilon|eps)\b/,
};

const STRING_NAMES = {
  uuid: /\b(uuid|guid)$/,
  id: /\b(id|sub|ref)$/,
  email: /\b(e ?mail|e ?mail address|recipient|sender|cc|bcc|reply to)$/,
  imageUrl: /\b(image|img|avatar|photo|picture|thumbnail|logo)( url| src)?$|^src$/,
  url: /\b(url|uri|href|link|endpoint|website|homepage|referr?er|webhook|(frontend|backend) domain)$/,
  origin: /\borigin$/,
  route: /\b(pathname|route|redirect( to)?|return to|base path)$/,
  mediaType: /\b(mime|mimetype|(mime|media|content) type|accept)$/,
  authorization: /\b(authorization|auth)( header)?$/,
  userAgent: /\b(user agent|ua)$/,
  cookie: /\bcookie( header| string)?$/,
  headerName: /\bheader( name)?$/,
  queryString: /\b(query ?string|qs|search params)$/,
  searchTerm: /^q$|\b(search|query|keyword|term|filter)$/,
  encoding: /\b(encoding|charset)$/,
  timeZone: /\b(zone|timezone|tz)\b/,
  locale: /\b(locale|lang|language)\b/,
  country: /\b(country|region)\b/,
  currency: /\bcurrency\b/,
  city: /\b(city|town|location)$/,
  postcode: /\b(zip|postcode|postal)( code)?$/,
  ip: /\b(ip|ip address|ipv4|remote address)$/,
  street: /\b(street|address)$/,
  phone: /\b(phone|mobile|tel|telephone)( number)?$/,
  extension: /\b(ext|extension)$/,
  fileName: /\b(filename|file name|basename|originalname)$/,
  folder: /\b(dir|dirname|directory|folder|cwd|root)( path)?$/,
  path: /\b(path|file|filepath)$/,
  glob: /\bglob$/,
  host: /\b(host|hostname|domain)$/,
  protocol: /\b(protocol|scheme)$/,
  instant: /\b(datetime|date time|timestamp|iso|at)( string| str)?$|^(created|updated|(last )?modified|published)$/,
  date: /\b(date|birthday|dob|deadline|day)( string| str)?$/,
  time: /\btime( string| str)?$/,
  duration: /\b(duration|expires( in)?|expiry|expiration|ttl|interval|max age)$/,
  colour: /\bcolou?r\b/,
  version: /^v\d$|\b(version|semver)\b/,
  json: /\bjson\b/,
  html: /\b(html|markup|xml)$/,
  markdown: /\b(markdown|md)$/,
  csv: /\bcsv$/,
  base64: /\bbase ?64\b/,
  hex: /\bhex\b/,
  hash: /\b(hash|hashed \w+|digest|checksum|signature|etag)$/,
  password: /\b(password|passwd|pwd|passphrase)\b/,
  token: /\b(token|jwt|secret|api key|salt|nonce)$|^sign\b/,
  oneTimeCode: /\b(otp|pin|(verification|confirmation) code)$/,
  method: /\bmethod$/,
  separator: /\b(separator|delimiter|sep)\b/,
  boundary: /\bboundary$/,
  character: /\b(char|ch|character|letter)$/,
  slug: /\bslug$/,
  altText: /\balt( text)?$/,
  cursor: /\b(cursor|page token)$/,
  cidr: /\b(cidr|subnet)$/,
  alphabet: /\b(alphabet|digits|characters|chars)$/,
  word: /\bword$/,
  unit: /\bunit$/,
  icon: /\bicon( name)?$/,
  theme: /\btheme$/,
  size: /\bsize$/,
  gender: /\b(gender|sex)$/,
  provider: /\b(provider|platform)$/,
  environment: /\b(env|environment|stage)$/,
  table: /\b(table|collection|bucket|queue|resource|entity)( name)?$/,
  command: /\b(command|cmd)$/,
  sortKey: /^sort$|\b(sort key|sort by|order by|sort field)$/,
  sku: /\bsku$/,
  code: /\b(code|coupon)$/,
  amount: /\b(price|amount|total|cost|balance)$/,
  count: /\b(page|limit|offset|count|quantity)$/,
  role: /\brole$/,
  permission: /\b(permission|scope)$/,
  status: /\b(status|state)$/,
  order: /\b(sort order|direction)$/,
  event: /\b(event|event name|event type|topic|channel)$/,
  action: /\baction( type)?$/,
  className: /\bclass( name)?$/,
  userName: /\b(username|user name|login|handle|nickname)$/,
  firstName: /\b(first ?name|given name)$/,
  lastName: /\b(last ?name|surname|family name)$/,
  person: /\b(user|author|owner|customer|member|person|contact|employee|profile|full|display)( name)?$/,
  company: /\b(company|organi[sz]ation|org|team|tenant|vendor)( name)?$/,
  product: /\b(product|item) name$/,
  tag: /\b(tag|tag list|category|genre)$/,
  prefix: /\b(prefix|namespace)$/,
  suffix: /\bsuffix$/,
  key: /\b(key|prop|property|field|column|attribute)( name)?$/,
  kind: /\b(type|kind|variant|mode)$/,
  title: /\b(title|subject|heading|headline|caption)$/,
  label: /\b(label|placeholder|children)$/,
  name: /\bname$/,
  failure: /\b(error|err|reason|error message)$/,
  message: /\b(message|msg|comment|note)$/,
  prose: /\b(description|summary|bio|body|content|text|sentence)$/,
};

const KIND_NAMES = {
  error: /^e$|\b(err|error|exception|cause)$/,
  function: /^(on|handle) |\b(fn|func|cb|callback|handler|listener|next|done)$/,
  boolean: /^(is|has|can|should|exists?|verify|compare)\b|\b(enabled|disabled|flag|exists)$/,
  options: /\b(options|opts|config|settings|params|props|context|ctx|meta|metadata)$/,
  list: /^(list|(find|get|fetch) (all|many))\b|\b(list|array|arr|items|rows|results|records|entries|values)$/,
  record:
    /^(find|create|update|delete|remove|save|insert|upsert|fetch|load)\b|\b(obj|object|data|payload|body|dto|entity|record|row|item|user|doc)$/,
};

/** A flag that is normally off, since it marks a failure or a special case. */
const EXCEPTIONAL =
  /\b(not|no|disabled|deleted|removed|archived|locked|banned|blocked|suspended|expired|revoked|cancell?ed|aborted|failed|invalid|error|hidden|loading|pending|fetching|submitting|empty|done|used|force|skip|dry run|debug|silent|readonly|read only)\b/;
const FAILURE_TEXT = /^(error|failed|invalid|missing|unable|could not|cannot)\b.* |\bnot found\b/i;
/** A name that says nothing of the value, so the name of its function may say more. */
const VAGUE =
  /^([a-z]|arg|input|value|val|str|string|source|src|raw|data|chunk|line|text|other|third|result|item|element|arr|array|list|collection|first|second|candidate|available|provided|supported|allowed|preferred|expected|actual) ?\d*$/;

export type NumberMeaning = keyof typeof NUMBER_NAMES;
export type StringMeaning = keyof typeof STRING_NAMES;

/** `userID` and `user_id` both give `user id`. */
export function wordsOf(name: string): string {
  return name
    .replace(/(?<=[a-z\d])[A-Z]|(?<=[A-Z])[A-Z](?=[a-z]{2})/g, ' $&')
    .replace(/[^\p{L}\d]+/gu, ' ')
    .trim()
    .toLowerCase();
}

export function singularOf(words: string): string {
  return words.replace(/ies$/, 'y').replace(/(?<=ss)es$|(?<=\w[^sui])s$/, '');
}

function classifier<Meaning extends string>(patterns: Record<Meaning, RegExp>): (name: string) => Meaning | undefined {
  const known = new Map<string, Meaning | undefined>();
  const meaningOf = (words: string): Meaning | undefined =>
    (Object.keys(patterns) as Meaning[]).find((meaning) => patterns[meaning].test(words));
  return (name) => {
    if (!known.has(name)) known.set(name, meaningOf(wordsOf(name)) ?? meaningOf(singularOf(wordsOf(name))));
    return known.get(name);
  };
}

export const numberMeaningOf = classifier(NUMBER_NAMES);
export const stringMeaningOf = classifier(STRING_NAMES);
/** For a value with no type: what it is, if neither a number nor a string. */
export const kindMeaningOf = classifier(KIND_NAMES);

export const isExceptionalName = (name: string): boolean => EXCEPTIONAL.test(wordsOf(name));
export const isVagueName = (name: string): boolean => VAGUE.test(singularOf(wordsOf(name)));
/** A message that a function gives in place of a result. */
export const isFailureText = (text: string): boolean => FAILURE_TEXT.test(text);
export const isParserName = (name: string): boolean => /\b(parser?|tokeni[sz]er?|lexer|decoder?)\b/.test(wordsOf(name));
