import { argument } from './argument.ts';
import { arithmetic, assignment, comparison, logical } from './binary.ts';
import { body } from './body.ts';
import { clause } from './clause.ts';
import { condition } from './condition.ts';
import { conversion } from './conversion.ts';
import { fallback } from './fallback.ts';
import { arrayLiteral, booleanLiteral, objectLiteral, stringLiteral } from './literal.ts';
import { lookalike } from './lookalike.ts';
import { method } from './method.ts';
import { nullish } from './nullish.ts';
import type { MutationOperator } from './operator.ts';
import { optionalChain } from './optional-chain.ts';
import { regex } from './regex.ts';
import { statement } from './statement.ts';
import { unary } from './unary.ts';

export const OPERATORS: MutationOperator[] = [
  body,
  condition,
  comparison,
  logical,
  arithmetic,
  assignment,
  unary,
  booleanLiteral,
  stringLiteral,
  arrayLiteral,
  objectLiteral,
  method,
  optionalChain,
  regex,
  fallback,
  nullish,
  statement,
  conversion,
  argument,
  clause,
  lookalike,
];
