import type { CatchRule, Confidence } from './catch.ts';

export const CONFIDENCES: readonly Confidence[] = ['low', 'medium', 'high'];

/** How likely each kind of difference is to be a regression. */
export const CONFIDENCE_OF: Record<CatchRule, Confidence> = {
  'load failure': 'high',
  'new throw': 'high',
  'never ends': 'high',
  'flipped boolean': 'high',
  'new null': 'high',
  'emptied collection': 'high',
  'changed argument': 'high',
  'changed value': 'medium',
  'changed error': 'medium',
  'lost throw': 'medium',
  'changed identity': 'medium',
  'changed call': 'medium',
  'new effect': 'medium',
  'call count': 'low',
  'key order': 'low',
  rounding: 'low',
  logging: 'low',
  'internal field': 'low',
  'fixed crash': 'low',
  'ill-typed input': 'low',
  'random value': 'low',
};

export function levelOf(confidence: Confidence): number {
  return CONFIDENCES.indexOf(confidence);
}

export function weightOf({ rule }: { rule: CatchRule }): number {
  return levelOf(CONFIDENCE_OF[rule]);
}

export function isLikelyReal(ranked: { rule: CatchRule }): boolean {
  return weightOf(ranked) > 0;
}
