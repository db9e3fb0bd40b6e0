// Authors word a title as a statement: "returns 3 for 1". A style is a pattern that words it anew.
import { ts } from 'ts-morph';
import { parse, walk } from '../../shared/syntax/nodes.ts';

const PLAIN = '{does}';
const SHORTHANDS: Record<string, string> = { plain: PLAIN, should: 'should {do}' };
/** The patterns that can be detected, the default first. */
export const TITLE_STYLES = [PLAIN, 'should {do}', '{Does}', 'Should {do}', 'it should {do}', 'it {does}'];

/** Those that authors use. A title may have a method or a route before its verb. */
const VERBS =
  `return accept ignore refuse fail update resolve yield hold throw reject create start leave call log complete have store give render show
  hide emit set pass respond run enable disable check uncheck`.split(/\s+/);
const IRREGULAR = Object.entries({ be: 'is', have: 'has', do: 'does' });
const LEAD = /^([A-Z]+ \/\S*|\S+) (\S+)(.*)$/s;
/** An outcome ends where its condition or input begins, which is never inside a quotation. */
const OUTCOME =
  /^(?:"[^"]*"|.)*?(?=(?<!an object) (?:when|for|with|after|before|on a new|right after|at first)\b| \(case \d+\)$|, in |$)/s;

export function titleStyleNamed(setting: string): string {
  return SHORTHANDS[setting] ?? setting;
}

/** The style of most titles in these test files. */
export function titleStyleOf(tests: string[]): string {
  const styles: string[] = [];
  for (const text of tests)
    walk(parse('sample.tsx', text), (node) => {
      if (!ts.isCallExpression(node) || !/^(it|test)(\.\w+)*(\(|$)/.test(node.expression.getText())) return;
      const [title] = node.arguments;
      if (title && ts.isStringLiteralLike(title)) styles.push(styleOfTitle(title.text));
    });
  return TITLE_STYLES.find((style) => styles.filter((each) => each === style).length * 2 > styles.length) ?? PLAIN;
}

/** A model may have given `title` a style of its own. */
export function styledTitle(title: string, style: string): string {
  const own = styleOfTitle(title);
  if (style === PLAIN || own === style) return title;
  const does = plainTitle(title);
  return style.replace(/\{(do|does)\}/i, (_, field: string) => {
    const words = /s$/i.test(field) ? does : infinitiveOf(does);
    return field.startsWith('D') ? words.charAt(0).toUpperCase() + words.slice(1) : words;
  });
}

/** Applies `change`, which reads plain titles, to one of any known style. */
export function withinStyle(title: string, change: (plain: string) => string): string {
  const plain = plainTitle(title);
  const changed = change(plain);
  return changed === plain ? title : styledTitle(changed, styleOfTitle(title));
}

function styleOfTitle(title: string): string {
  const prefixed = TITLE_STYLES.find((style) => prefixOf(style) && title.startsWith(prefixOf(style)));
  return prefixed ?? (/^[A-Z][a-z]+s\b/.test(title) ? '{Does}' : PLAIN);
}

function prefixOf(style: string): string {
  return style.slice(0, style.indexOf('{'));
}

function plainTitle(title: string): string {
  const style = styleOfTitle(title);
  const words = title.slice(prefixOf(style).length);
  if (style === '{Does}') return words[0]!.toLowerCase() + words.slice(1);
  if (!style.endsWith('{do}')) return words;
  const does = words.replace(/(?<=^|^still )(?!still )\S+/, (verb) =>
    verb === 'not' ? 'does not' : thirdPersonOf(verb),
  );
  return does.replace(OUTCOME, (outcome) => outcome.replace(/^(.*) from ([\w$]+)\(\)$/s, '$2 $1'));
}

function infinitiveOf(title: string): string {
  const isVerb = (word = ''): boolean => word === 'does' || VERBS.some((verb) => thirdPersonOf(verb) === word);
  if (title.startsWith('still ')) return `still ${infinitiveOf(title.slice('still '.length))}`;
  const [, lead, verb, rest] = LEAD.exec(title) ?? [];
  // A method may be named like a verb, but no verb takes one of these for its object.
  if (lead && isVerb(verb) && (!isVerb(lead) || /^(returns|resolves|throws|rejects)$/.test(verb!))) {
    const source = lead.includes(' ') ? `to ${lead}` : `from ${lead}()`;
    const statement = verb + rest!;
    const outcome = (lead.includes(' ') ? /^\S+ \S+/.exec(statement) : null) ?? OUTCOME.exec(statement)!;
    return infinitiveOf(`${outcome[0]} ${source}${statement.slice(outcome[0].length)}`);
  }
  const first = title.replace(/^does not\b|^[a-z]+/, baseFormOf);
  return first.replace(OUTCOME, (outcome) =>
    outcome.replace(/"[^"]*"|(?<= and )(does not|[a-z]+s)\b/g, (text, second?: string) =>
      second === 'does not' || isVerb(second) ? baseFormOf(second!) : text,
    ),
  );
}

export function baseFormOf(verb: string): string {
  if (verb === 'does not') return 'not';
  const irregular = IRREGULAR.find(([, third]) => third === verb)?.[0];
  return irregular ?? verb.replace(/(?<=..)ies$/, 'y').replace(/(?<=ss|sh|ch|x|zz|o)es$|(?<!s)s$/, '');
}

export function thirdPersonOf(verb: string): string {
  const irregular = IRREGULAR.find(([base]) => base === verb)?.[1];
  return irregular ?? `${verb.replace(/(?<![aeiou])y$/, 'ie').replace(/(ss|sh|ch|x|zz|o)$/, '$1e')}s`;
}
