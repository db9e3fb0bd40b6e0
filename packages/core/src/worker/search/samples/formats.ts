/** Texts in the grammars that code most often reads, under the words that such code is named with. */
export const FORMATS: Record<string, string[]> = {
  'number decimal float': [
    '12.5',
    '-3',
    '0.05',
    '-0.75',
    '1,234.56',
    '+7',
    '100',
    '5',
    '0',
    '1e3',
    '2.5e-8',
    '25%',
    '$9.99',
    '(12)',
  ],
  'quantity unit duration fraction': ['2 days', '1h 30m', '3/4', '0x1f', '10px', '1.5kb', 'P1Y2M3DT4H5M6S'],
  'date time iso': [
    '2024-01-15',
    '2024-01-15T10:30:00Z',
    '2024-03-10T01:30:00.250-05:00',
    '10:30',
    'Mon, 15 Jan 2024 10:30:00 GMT',
    '01/15/2024',
    'YYYY-MM-DD',
  ],
  'cron schedule': ['*/5 0 * * 1-5', '0 9,17 1 JAN MON'],
  'url uri query': [
    'https://example.com:8080/a/b.html?x=1&y=2#top',
    '/users/42?tab=posts#bio',
    'a=1&b=two%20words',
    'a[]=1&b[c]=2',
    'data:text/plain;base64,aGk=',
  ],
  'address ip cidr email': ['192.0.2.1', '198.51.100.0/24', '::1', 'ada@example.com', 'Ada <ada@example.com>'],
  'route router': ['/users/:id', '/users/42', '/files/*', '/:lang?/docs/{name}'],
  'path glob': ['../lib/a.js', './a/b/', 'src/**/*.{js,ts}', 'C:\\docs\\a.txt', 'a.b[0].c'],
  'html xml markup': [
    '<p class="a">Hi <b>you</b></p>',
    '<p>Hi</p>',
    '&lt;b&gt;',
    '&copy; &#169; &hellip;',
    '<ul><li>a<li>b</ul>',
    '<a id=x>1 &amp; 2<br/></a>',
    '<!-- note --><i>a</i>',
    '<title>a</title><script>b</script>',
    '<?xml version="1.0"?><a><![CDATA[b]]></a>',
  ],
  'css selector': [
    'a.link',
    '#main > p',
    'a[href="x"]',
    'li:not(.done)',
    'div',
    'a { color: red; }',
    '@media (min-width: 40em) { a { top: 0 } }',
  ],
  markdown: ['# Title\n\n- *a* [b](c)\n', '> quote\n\n```js\na\n```\n', '---\ntitle: a\n---\ntext'],
  'template interpolate': ['Hi {name}, {{n}}', 'Hi ${name}', '%s has %d'],
  'expression formula sql': ['(1 + 2) * x', 'f(a, "b") && !c', "SELECT a FROM t WHERE b = 'c'"],
  'argv arg cli shell': ['--name=a -v', 'run "a b" --no-color'],
  json: [
    '{"id":1,"tags":["a",null]}',
    '"say \\"hi\\""',
    '[1.5, true, {"a": {}}]',
    "{a: 'b', /* c */}",
    '{"a":1}\n{"a":2}\n',
  ],
  'csv tsv': ['a,b\n1,"x,y"\n', 'a\tb\r\n1\t2'],
  'yaml toml ini env': ['key: value\n', '[main]\nkey = "value"\n', 'list:\n  - a\n  - b # note\n', 'A=1\nB="two"\n'],
  'line diff': ['one\ntwo\n', '--- a\n+++ b\n@@ -1 +1 @@\n-one\n+two\n', '\u001b[31mred\u001b[0m'],
  'mime media accept': [
    'text/html; charset=utf-8',
    'text/html, application/*;q=0.8, */*;q=0.1',
    'en-US, fr;q=0.5',
    'gzip, br;q=0',
  ],
  cookie: ['theme=dark; lang=en', 'id=a%20b; Path=/; Max-Age=60; Secure; SameSite=Lax'],
  'http header': [
    'Content-Type: text/plain\r\nAccept: */*\r\n\r\n',
    'max-age=60, no-cache',
    'bytes=0-99',
    'bytes 0-99/200',
    'attachment; filename="a.txt"',
    'W/"a1"',
  ],
  multipart: [
    '--boundary\r\nContent-Disposition: form-data; name="a"\r\n\r\nhi\r\n--boundary--',
    'multipart/form-data; boundary=boundary',
  ],
  'sse eventsource': ['event: ping\ndata: hi\n\n', 'id: 1\r\nname: a\r\n\r\n'],
  'version semver': ['1.2.3', '2.0.0-rc.1+b5', '^1.2.0 || >=2.0.0', '~0.1.x'],
  'color colour': ['#ff8800', '#f80', 'rgb(255, 136, 0)', 'hsla(30, 100%, 50%, 0.5)'],
  'base64 hex uuid': ['aGVsbG8=', 'c0ffee', '3f2504e0-4f89-41d3-9a0c-0305e82c3301'],
  'case slug slugify': ['userName', 'user_name', 'XMLHttpRequest', 'en-US', 'Crème brûlée'],
};

export const MAX_PLAIN_LENGTH = 8;
const MAX_LOOKALIKES = 3;

/** The shortest of these texts that have all the punctuation of `text`, and so may do its work more legibly. */
export function formattedLike(text: string): string[] {
  const marks = [...text.replace(/[\p{L}\d]/gu, '')];
  const alike = Object.values(FORMATS)
    .flat()
    .filter(
      (each) => each.length <= MAX_PLAIN_LENGTH && marks.length > 0 && marks.every((mark) => each.includes(mark)),
    );
  return alike.sort((a, b) => a.length - b.length).slice(0, MAX_LOOKALIKES);
}
