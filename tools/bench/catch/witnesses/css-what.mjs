const PARTS =
  `a DIV * #id .cls [href] [a=b] [a~="b c"] [a|=b] [a^='b' i] [a$=b s] [a*=b] [a!=b] [ns|a=b] [*|a] ns|b *|* |a :hover ::before
  :before :not(a,b) :has(>a) :is(.a) :nth-child(2n+1) :contains("x") :contains(a(b)) ::part(x) .a\\:b #\\31x /*c*/ [a="\\""] [ ( : ) .`.split(
    /\s+(?![^[]*")/,
  );

export default function witness({ parse, stringify, isTraversal }, { see, between, pick }) {
  for (let round = 0; round < 1200; round++) {
    const selector = Array.from({ length: between(1, 3) }, () => pick(PARTS)).join(
      pick(['', '', ' ', ' > ', '+', ' ~ ', ', ', '<', '||']),
    );
    see(() => parse(selector));
    see(() => stringify(parse(selector)));
    see(() => parse(selector).flat().map(isTraversal));
  }
}
