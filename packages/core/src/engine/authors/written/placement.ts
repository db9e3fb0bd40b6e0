import { ts } from 'ts-morph';
import { isAccess, parse, walk } from '../../../shared/syntax/nodes.ts';
import type { Candidate } from '../../gate/candidate.ts';
import type { FoundTest } from './extract.ts';

const CONDITION = /^(when|with|without|if|given|after|before|while|for|on|in)\s/i;

/**
 * Where a test goes, since a generated file has one block for each function: under the one that its blocks or its name
 * speak of, or else the last that it calls. Its other blocks become part of its name.
 */
export function placementOf(
  found: FoundTest,
  code: string,
  path: string,
  subjects: string[][],
  fallback: string[],
): Pick<Candidate, 'titles' | 'name'> {
  const mentions: { name: string; isCalled: boolean }[] = [];
  // Going by where each use ends puts a call after its arguments.
  const uses: [number, (typeof mentions)[number]][] = [];
  walk(parse(path, code), (node) => {
    if (!ts.isIdentifier(node)) return;
    const callee = isAccess(node.parent) && node.parent.expression !== node ? node.parent : node;
    const { parent } = callee;
    const isCalled = (ts.isCallExpression(parent) || ts.isNewExpression(parent)) && parent.expression === callee;
    uses.push([
      isCalled ? parent.end : node.end,
      { name: node.text, isCalled: isCalled || ts.isJsxOpeningLikeElement(parent) },
    ]);
  });
  mentions.push(...uses.sort(([a], [b]) => a - b).map(([, mention]) => mention));

  const wordsOf = (texts: string[]): string[] => texts.flatMap((text) => text.match(/[\p{L}\d_$]+/gu) ?? []);
  const [inBlocks, inName] = [wordsOf(found.titles), wordsOf([found.name])];
  const rankOf = (titles: string[]): number[] => {
    const own = titles.at(-1)!;
    const at = mentions.findLastIndex(({ name }) => name === own);
    const isDescribed =
      found.titles.join('.') === titles.join('.') || found.titles.join('.').startsWith(`${titles.join('.')}.`);
    const isOwnerUsed = mentions.some(({ name }) => name === titles[0]);
    const isCalled = mentions.some(({ name, isCalled: called }) => name === own && called);
    // A class is named by the block around the tests of all its members.
    const isOwner = subjects.some((other) => other.length > titles.length && other[0] === titles[0]);
    const isNamed = !isOwner && (isDescribed || (at >= 0 && inBlocks.includes(own)));
    return [
      isNamed,
      at >= 0 && !isOwner && inName.some((word) => (own.length < 3 ? word === own : word.startsWith(own))),
      at >= 0 && isOwnerUsed && !isOwner,
      at >= 0,
      isCalled,
    ]
      .map(Number)
      .concat(at);
  };
  const [best] = subjects
    .map((titles) => ({ titles, rank: rankOf(titles) }))
    .filter(({ rank }) => rank.slice(0, -1).includes(1))
    .sort((a, b) => b.rank.map((value, index) => value - a.rank[index]!).find(Boolean) ?? 0);
  const titles = best?.titles ?? fallback;
  const isContext = (title: string): boolean =>
    title.includes(' ') && !wordsOf([title]).every((word) => titles.includes(word));
  const name = found.titles
    .filter((title, depth) => isContext(title) && (depth > 0 || CONDITION.test(title)))
    .reduceRight((text, title) => (CONDITION.test(title) ? `${text} ${title}` : `${title} ${text}`), found.name);
  return { titles, name };
}
