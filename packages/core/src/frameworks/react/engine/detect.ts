import { ts } from 'ts-morph';
import { NO_REPLACEMENTS } from '../../../engine/analysis/replacements.ts';
import { record } from '../../../engine/analysis/scenario-shapes.ts';
import { implementationOf, type FoundSubject } from '../../../engine/analysis/subjects.ts';
import type { Detection, DetectionContext, Detector } from '../../../engine/seams/framework.ts';
import { isInstalled } from '../../../shared/manifest.ts';
import type { Import } from '../../../shared/program.ts';
import { importedNames } from '../../../shared/syntax/names.ts';
import {
  contains,
  functionName,
  hasModifier,
  isFunctionNode,
  unwrap,
  type FunctionNode,
} from '../../../shared/syntax/nodes.ts';
import { componentFields, hookFields, startsTimers, type Lifecycle } from '../../dom/engine/scenarios.ts';
import { TESTING_LIBRARY } from '../scenario.ts';
import { HOOK_NAME } from './libraries.ts';
import { propsOf } from './props.ts';
import { Surroundings } from './surroundings.ts';

const STORE_IMPORT = /from ['"](zustand|@reduxjs\/toolkit)\b/;
const WRAPPERS = /^((React\.)?(memo|forwardRef)|observer)$/;
/** JSX and hooks look the same in these, but Testing Library for React cannot drive them. */
const OTHER_FRAMEWORKS =
  /(^|[@/-])(vue|nuxt|pinia|preact|svelte|qwik)|^(solid-js|@solidjs|hono|react-native|ink$|#app|#imports)/;

/** Finds components and hooks, with the providers and mocks that they need. */
export function detectorFor(context: DetectionContext): Detector {
  const { table, loaded } = context;
  const file = loaded[0]!;
  let made: Surroundings | undefined;
  const surroundings = (): Surroundings => (made ??= new Surroundings(context));
  const needs = (imports: string[]): Detection['needs'] => ({
    packages: [TESTING_LIBRARY, '@testing-library/dom', 'react-dom'],
    dom: true,
    imports: imports.map(libraryImport),
    // Testing Library unmounts by itself only where the runner's hooks are globals.
    cleanUps: [libraryImport('cleanup')],
  });
  return {
    detect(each) {
      const code = componentOf(table.checker, each);
      if (!code && (!isHook(each) || !isOfReact(loaded))) return undefined;
      const kind = code ? 'component' : 'hook';
      const { fields, collaborators, details, running } = surroundings().of(
        each.subject.titles[0]!,
        code ?? each.declaration,
        kind,
      );
      const isAsync = code !== undefined && hasModifier(code, ts.SyntaxKind.AsyncKeyword);
      const own = code
        ? componentFields(table, propsOf(table, each, code), lifecycleOf(code))
        : hookFields(table, each, lifecycleOf(each.declaration));
      return {
        kind,
        scenario: record(table, [
          ...own.map((field) =>
            details.isOptimistic && field.name === 'isEarly' ? { ...field, isOptional: false } : field,
          ),
          ...fields,
        ]),
        code,
        parameters: code ? undefined : each.subject.signatures[0]?.parameters.map(({ name }) => name),
        collaborators,
        running,
        details: { ...details, isAsync },
        needs: needs(
          code ? ['render', 'screen', 'fireEvent', 'waitFor'] : ['renderHook', 'act', 'waitFor', 'fireEvent'],
        ),
      };
    },
    // Stores and Next.js's server code get their data as components do.
    replacements: () =>
      made || STORE_IMPORT.test(file.text) || isInstalled('next', file.fileName)
        ? surroundings().replacements()
        : NO_REPLACEMENTS,
  };
}

/** Without the hooks and components that a library made, which hold none of the project's code and work only inside React. */
export function subjectsOf({ found, loaded }: DetectionContext): readonly FoundSubject[] {
  const isMade = ({ subject, declaration }: FoundSubject): boolean =>
    subject.fn < 0 &&
    subject.use === 'call' &&
    !contains(declaration, isFunctionNode) &&
    (HOOK_NAME.test(subject.titles.at(-1)!) ||
      (/^[A-Z][a-z]/.test(subject.titles[0]!) &&
        !/memo|forwardRef/.test(declaration.getText()) &&
        loaded[0]!.fileName.endsWith('x')));
  return found.some(isMade) && isOfReact(loaded) ? found.filter((each) => !isMade(each)) : found;
}

function lifecycleOf(code: ts.Node): Lifecycle {
  const source = code.getSourceFile().text;
  return {
    remembers: /(Effect|Memo|Callback|DidUpdate)\b/.test(code.getText()),
    cleansUp: /Effect\b|Unmount\b/.test(code.getText()),
    startsTimers: startsTimers(source),
    source,
  };
}

function libraryImport(name: string): Import {
  return { from: TESTING_LIBRARY, name, local: name };
}

export function usesReact(file: ts.SourceFile): boolean {
  // A composable is named like a hook, and needs no DOM.
  return renders(file) || (callsHook(file) && (file.fileName.endsWith('x') || isInstalled('react', file.fileName)));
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

/** A method such as `route.useSearch` counts only inside a hook, since other objects have methods of such names. */
function callsHook(code: ts.Node): boolean {
  const isInHook = (node: ts.Node): boolean =>
    ts.findAncestor(node, (each) => isFunctionNode(each) && HOOK_NAME.test(functionName(each) ?? '')) !== undefined;
  return contains(code, (node) => {
    const callee = ts.isCallExpression(node) ? node.expression.getText() : '';
    return /^(React\.)?use[A-Z]\w*$/.test(callee) || (/^(React\.)?use$|\.use[A-Z]\w*$/.test(callee) && isInHook(node));
  });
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
