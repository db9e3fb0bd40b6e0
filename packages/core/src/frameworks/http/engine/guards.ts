// No search gets past middleware that checks a token or a session, so tests replace it with some that lets all through.
import { ts } from 'ts-morph';
import { Effects } from '../../../engine/analysis/effects.ts';
import { isCredentialCall } from '../../../engine/boundary/known-packages.ts';
import { usesIn, usesOfAnyModuleIn, type Use } from '../../../engine/boundary/uses.ts';
import type { Drive } from '../../../shared/facts.ts';
import { isJavaScript } from '../../../shared/paths.ts';
import { unwrap } from '../../../shared/syntax/nodes.ts';

const AUTHENTICATION =
  /^(express-(jwt|basic-auth|oauth2-jwt-bearer|openid-connect)|hono\/(jwt|jwk|(basic|bearer)-auth)|@hono\/\w+-auth|@clerk\/.+|better-auth|lucia|firebase-admin\/auth)$/;

function authenticates(use: Use): boolean {
  const [name = '', specifier = ''] = [use.path.at(-1), use.module?.specifier];
  if (isCredentialCall(use)) return /verify/i.test(name) && !/argon/.test(specifier);
  return AUTHENTICATION.test(specifier) || (specifier === 'passport' && name === 'authenticate');
}

export class Guards {
  readonly #effects: Effects;
  readonly #checks: Use[];
  readonly #parameters: string[];

  /** `parameters`: those of the framework's middleware, before `next`. */
  constructor(checker: ts.TypeChecker, files: ts.SourceFile[], parameters: string[]) {
    this.#effects = new Effects(checker);
    this.#checks = files.flatMap(usesIn).filter(authenticates);
    this.#parameters = parameters;
  }

  /** How to replace a step of a route, if it is an imported guard or a call that makes one. */
  replacementFor(
    step: ts.Expression,
    isTyped = !isJavaScript(step.getSourceFile().fileName),
  ): NonNullable<Drive['replacements']>[number] | undefined {
    const node = unwrap(step);
    const name = ts.isCallExpression(node) ? node.expression : node;
    const file = node.getSourceFile();
    const isImported = usesOfAnyModuleIn(file).some((use) => use.node === name);
    if (!isImported || this.#effects.reachableFrom(name, this.#checks).length === 0) return undefined;
    const parameters = this.#parameters.map((each) => (isTyped ? `_${each}: unknown` : `_${each}`));
    const middleware = `(${parameters.join(', ')}, next${isTyped ? ': () => unknown' : ''}) => next()`;
    return { file: file.fileName, start: name.getStart(), code: name === node ? middleware : `() => ${middleware}` };
  }
}
