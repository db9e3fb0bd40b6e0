import { ts } from 'ts-morph';
import { implementationOf, type FoundSubject } from '../../../engine/analysis/subjects.ts';
import type { Detection, DetectionContext, Detector } from '../../../engine/seams/framework.ts';
import { isInstalled } from '../../../shared/manifest.ts';
import type { Import } from '../../../shared/program.ts';
import { importedNames } from '../../../shared/syntax/names.ts';
import { contains, isFunctionNode, unwrap, type FunctionNode } from '../../../shared/syntax/nodes.ts';
import type { DomDetails } from '../../dom/scenario.ts';
import { TESTING_LIBRARY } from '../scenario.ts';
import { componentScenario, hookScenario, propsOf } from './scenarios.ts';

const HOOK_NAME = /^use[A-Z]/;
const WRAPPERS = /^(React\.)?(memo|forwardRef)$/;
/** JSX and hooks look the same in these, but Testing Library for React cannot drive them. */
const OTHER_FRAMEWORKS =
  /(^|[@/-])(vue|nuxt|pinia|preact|svelte|qwik)|^(solid-js|@solidjs|hono|react-native|ink$|#app|#imports)/;

/** Finds components and hooks. A hook is also tried inside the first provider that its file exports. */
export function detectorFor({ table, found, loaded }: DetectionContext): Detector {
  const components = new Map(found.map((each) => [each, componentOf(table.checker, each)]));
  const provider = found.find((each) => components.get(each) && each.subject.titles[0]!.endsWith('Provider'));
  const common = (imports: string[]): Pick<Detection, 'needs' | 'details'> => ({
    needs: {
      packages: [TESTING_LIBRARY, '@testing-library/dom', 'react-dom'],
      dom: true,
      imports: imports.map(libraryImport),
      // Testing Library unmounts by itself only where the runner's hooks are globals.
      cleanUps: [libraryImport('cleanup')],
    },
    details: { usesStorage: loaded.some(({ text }) => /\blocalStorage\b/.test(text)) } satisfies DomDetails,
  });
  return {
    detect(each) {
      const code = components.get(each);
      if (code)
        return {
          kind: 'component',
          scenario: componentScenario(table, each, code),
          code,
          ...common(['render', 'screen', 'fireEvent', 'waitFor']),
        };
      if (!isHook(each) || !isOfReact(loaded)) return undefined;
      return {
        kind: 'hook',
        scenario: hookScenario(table, each, provider && propsOf(table, provider, components.get(provider)!)),
        parameters: each.subject.signatures[0]?.parameters.map(({ name }) => name),
        collaborators: provider && [provider.subject.target!],
        ...common(['renderHook', 'act', 'waitFor']),
      };
    },
  };
}

function libraryImport(name: string): Import {
  return { from: TESTING_LIBRARY, name, local: name };
}

export function usesReact(file: ts.SourceFile): boolean {
  return renders(file) || callsHook(file);
}

function isReact(file: ts.SourceFile): boolean {
  return ![...importedNames(file).values()].some(({ specifier }) => isOtherFramework(specifier));
}

function isOtherFramework(specifier: string): boolean {
  return !/^(\.|[@~]\/)|icons|\breact(?!-native)/.test(specifier) && OTHER_FRAMEWORKS.test(specifier);
}

/** A composable is named like a hook, and may reach its framework only through other files, or by auto-import. */
function isOfReact(loaded: ts.SourceFile[]): boolean {
  const specifiers = loaded.flatMap((file) => [...importedNames(file).values()].map(({ specifier }) => specifier));
  if (specifiers.some((specifier) => /^react(-dom)?(\/|$)/.test(specifier))) return true;
  return !specifiers.some(isOtherFramework) && isInstalled('react', loaded[0]!.fileName);
}

function callsHook(code: ts.Node): boolean {
  return contains(
    code,
    (node) => ts.isCallExpression(node) && /^(React\.)?use[A-Z]\w*$/.test(node.expression.getText()),
  );
}

function renders(code: ts.Node): boolean {
  return contains(
    code,
    (node) =>
      ts.isJsxOpeningLikeElement(node) ||
      ts.isJsxFragment(node) ||
      (ts.isCallExpression(node) && /^(React\.)?createElement$/.test(node.expression.getText())),
  );
}

/** The function inside `memo(forwardRef(...))`. */
function wrappedFunction(checker: ts.TypeChecker, given: ts.Expression): FunctionNode | undefined {
  const value = unwrap(given);
  if (isFunctionNode(value)) return value;
  if (ts.isCallExpression(value) && WRAPPERS.test(value.expression.getText()) && value.arguments[0])
    return wrappedFunction(checker, value.arguments[0]);
  const symbol = ts.isIdentifier(value) ? checker.getSymbolAtLocation(value) : undefined;
  return symbol && implementationOf(checker, symbol);
}

/** The function or class that renders, if the subject is a component. */
function componentOf(checker: ts.TypeChecker, { subject, symbol, declaration }: FoundSubject): ts.Node | undefined {
  const name = subject.use === 'new' ? subject.titles[0]! : subject.titles.at(-1)!;
  if (!subject.target || !isReact(declaration.getSourceFile())) return undefined;
  if (subject.use === 'new') {
    const owner = symbol.valueDeclaration;
    const parent = owner && ts.isClassLike(owner) ? owner.heritageClauses?.[0]?.types[0] : undefined;
    return parent && /^(React\.)?(Pure)?Component$/.test(parent.expression.getText()) ? owner : undefined;
  }
  const value = ts.isExportAssignment(declaration)
    ? declaration.expression
    : (declaration as Partial<ts.HasExpressionInitializer>).initializer;
  const code = isFunctionNode(declaration) ? declaration : value && wrappedFunction(checker, value);
  return code && /^[A-Z]/.test(name) && (renders(code) || callsHook(code)) ? code : undefined;
}

function isHook({ subject, declaration }: FoundSubject): boolean {
  return (
    subject.use === 'call' &&
    subject.target?.kind === 'import' &&
    HOOK_NAME.test(subject.titles[0]!) &&
    isReact(declaration.getSourceFile()) &&
    callsHook(declaration)
  );
}
