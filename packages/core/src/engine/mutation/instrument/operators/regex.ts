import { RegExpParser, visitRegExpAST, type AST } from '@eslint-community/regexpp';
import { ts } from 'ts-morph';
import { replace, type MutationOperator } from './operator.ts';

/** A long list of alternatives or characters would otherwise get a test for each. */
const MAX_OMISSIONS = 10;

/** The pattern and flags of a regular expression literal, or of the text given to `RegExp`. */
export function patternOf(node: ts.Node): { source: string; flags: string } | undefined {
  if (ts.isRegularExpressionLiteral(node)) {
    const slash = node.text.lastIndexOf('/');
    return { source: node.text.slice(1, slash), flags: node.text.slice(slash + 1) };
  }
  const { parent } = node;
  if (!ts.isStringLiteral(node) || !ts.isNewExpression(parent) || parent.expression.getText() !== 'RegExp')
    return undefined;
  const [pattern, flags] = parent.arguments ?? [];
  return pattern === node
    ? { source: node.text, flags: flags && ts.isStringLiteral(flags) ? flags.text : '' }
    : undefined;
}

/** Each way to drop an anchor or a quantifier, or to negate a class or a lookaround, and some to leave a choice out. */
export function patternVariants(source: string, flags: string): string[] {
  const variants: string[] = [];
  const edit = ({ start, end }: AST.Node, text: string): void => {
    variants.push(source.slice(0, start) + text + source.slice(end));
  };
  const omissions: string[] = [];
  const omitEach = (choices: AST.Node[], separator: number): void => {
    for (const [index, { start, end }] of choices.length > 1 ? choices.entries() : [])
      omissions.push(
        source.slice(0, index > 0 ? start - separator : start) + source.slice(index > 0 ? end : end + separator),
      );
  };
  try {
    const mode = { unicode: flags.includes('u'), unicodeSets: flags.includes('v') };
    visitRegExpAST(new RegExpParser().parsePattern(source, 0, source.length, mode), {
      onAssertionEnter(node) {
        if (node.kind === 'start' || node.kind === 'end') edit(node, '');
        else if (node.kind === 'lookahead' || node.kind === 'lookbehind')
          edit(node, node.raw.replace(/[=!]/, node.negate ? '=' : '!'));
      },
      onCharacterClassEnter: (node) => edit(node, node.negate ? `[${node.raw.slice(2)}` : `[^${node.raw.slice(1)}`),
      onCharacterSetEnter(node) {
        if (node.kind === 'any') return;
        const letter = node.raw[1]!;
        edit(node, `\\${node.negate ? letter.toLowerCase() : letter.toUpperCase()}${node.raw.slice(2)}`);
      },
      onQuantifierEnter: (node) => edit(node, node.element.raw),
      onCharacterClassLeave: (node) => omitEach(node.elements, 0),
      onPatternEnter: (node) => omitEach(node.alternatives, 1),
      onGroupEnter: (node) => omitEach(node.alternatives, 1),
      onCapturingGroupEnter: (node) => omitEach(node.alternatives, 1),
    });
  } catch {
    // An invalid pattern is the source's own fault, and shows when the code runs.
  }
  // What was added to a pattern last is likeliest to stand at the end of its list.
  return [...new Set([...variants, ...omissions.slice(-MAX_OMISSIONS)])].filter((variant) => isValid(variant, flags));
}

function isValid(source: string, flags: string): boolean {
  try {
    return new RegExp(source, flags).source !== '(?:)' && !source.startsWith('*');
  } catch {
    return false;
  }
}

export const regex: MutationOperator = {
  name: 'regex',
  *propose(node) {
    const pattern = patternOf(node);
    if (!pattern) return;
    for (const variant of patternVariants(pattern.source, pattern.flags)) {
      const text = ts.isStringLiteral(node) ? JSON.stringify(variant) : `/${variant}/${pattern.flags}`;
      yield { ...replace(node, text), pattern: { ...pattern, variant } };
    }
    const { source, flags } = pattern;
    for (const flag of ts.isRegularExpressionLiteral(node) ? flags.replace(/[^gim]/g, '') : '') {
      const variantFlags = flags.replace(flag, '');
      yield { ...replace(node, `/${source}/${variantFlags}`), pattern: { ...pattern, variant: source, variantFlags } };
    }
  },
};
