import { ts } from 'ts-morph';
import { exportsOf } from '../../../engine/analysis/exports.ts';
import type { DetectionContext } from '../../../engine/seams/framework.ts';
import { imported, type Expr } from '../../../shared/program.ts';
import { TESTING_LIBRARY } from '../scenario.ts';
import { elementOf, isOwn, packageOf, reachOf, topLevelOf } from './mentions.ts';
import { ROUTER, type Wrapper } from './wrapper.ts';

const STATE_OPTIONS = ['preloadedState', 'initialState'];

/** Code of the project's that puts providers around a subject. */
export interface Harness {
  value: Expr;
  code: ts.Node;
  /** The names of the wrappers that it stands for. */
  supplies: Set<string>;
  /** The option through which it takes the store's state. */
  stateOption?: string;
}

/** The helpers that render their first argument with Testing Library and return at once. */
export function customRendersOf({ table: { checker }, helpers }: DetectionContext): Harness[] {
  return helpers.filter(isOwn).flatMap((file) =>
    exportsOf(checker, file).flatMap(({ of, symbol }): Harness[] => {
      const code = topLevelOf(symbol);
      const [signature] = checker.getTypeOfSymbol(symbol).getCallSignatures();
      if (!code || !signature?.parameters[0] || !signature.getReturnType().getProperty('rerender')) return [];
      if (!reachOf(checker, [code]).some((each) => packageOf(each) === TESTING_LIBRARY && each.name === 'render'))
        return [];
      const options = signature.parameters[1] && checker.getTypeOfSymbol(signature.parameters[1]).getNonNullableType();
      const stateOption = STATE_OPTIONS.find((name) => options?.getProperty(name));
      return [{ value: imported(of), code, supplies: suppliedBy(checker, code), stateOption }];
    }),
  );
}

/** The `wrapper` that the user's support file exports. */
export function supportWrapperOf({
  table: { checker },
  support,
}: DetectionContext): (Wrapper & Pick<Harness, 'supplies'>) | undefined {
  const found = support && exportsOf(checker, support).find(({ of }) => of.name === 'wrapper');
  const code = found && topLevelOf(found.symbol);
  return (
    code && {
      name: 'Wrapper',
      type: imported({ ...found.of, local: 'Wrapper' }),
      props: [],
      code,
      supplies: suppliedBy(checker, code),
    }
  );
}

function suppliedBy(checker: ts.TypeChecker, code: ts.Node): Set<string> {
  const tags = reachOf(checker, [code]).filter((each) => elementOf(each) || each.name.endsWith('Router'));
  return new Set(tags.map(({ name }) => (/Router(Provider)?$/.test(name) ? ROUTER : name)));
}
