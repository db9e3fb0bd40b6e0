/** Texts in the grammars that code most often reads. They seed the search for a parser. */
export const FORMATS: Record<string, string[]> = {
  number: ['12.5', '-3', '0.05', '-0.75', '1,234.56', '+7', '100', '5', '0', '1e3', '2.5e-8', '25%', '$9.99', '(12)'],
  quantity: ['3/4', '0x1f', '10px', '1h 30m', '2 days', '1.5kb'],
  time: [
    '2024-01-15',
    '2024-01-15T10:30:00Z',
    '2024-03-10T01:30:00.250-05:00',
    '10:30',
    'P1Y2M3DT4H5M6S',
    'Mon, 15 Jan 2024 10:30:00 GMT',
    '01/15/2024',
    'YYYY-MM-DD',
    '*/5 0 * * 1-5',
  ],
  address: [
    'https://example.com:8080/a/b.html?x=1&y=2#top',
    '/users/42?tab=posts#bio',
    'a=1&b=two%20words',
    'ada@example.com',
    '192.168.0.1',
    '::1',
  ],
  path: ['/users/:id', '../lib/a.js', './a/b/', 'src/**/*.{js,ts}', 'C:\\docs\\a.txt', 'a.b[0].c'],
  markup: [
    '<p>Hi</p>',
    '&lt;b&gt;',
    '&copy; &#169; &hellip;',
    '<p class="a">Hi <b>you</b></p>',
    '<ul><li>a<li>b</ul>',
    '<a id=x>1 &amp; 2<br/></a>',
    '<!-- note --><i>a</i>',
    '<title>a</title><script>b</script>',
    '<?xml version="1.0"?><a><![CDATA[b]]></a>',
  ],
  code: ['# Title\n\n- *a* [b](c)\n', 'a { color: red; }', 'Hi {name}, {{n}}', '(1 + 2) * x', '--name=a -v'],
  data: ['{"id":1,"tags":["a",null]}', '"say \\"hi\\""', 'text/html; charset=utf-8'],
  lines: ['one\ntwo\n', 'a,b\n1,"x,y"\n', 'key: value\n', 'id: 1\r\nname: a\r\n\r\n', '[main]\nkey=value\n'],
  version: ['1.2.3', '2.0.0-rc.1+b5', '^1.2.0 || >=2.0.0', '~0.1.x'],
  colour: ['#ff8800', '#f80', 'rgb(255, 136, 0)', 'hsla(30, 100%, 50%, 0.5)'],
  encoded: ['aGVsbG8=', 'c0ffee', '3f2504e0-4f89-41d3-9a0c-0305e82c3301'],
  name: ['userName', 'user_name', 'en-US', 'Crème brûlée'],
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
