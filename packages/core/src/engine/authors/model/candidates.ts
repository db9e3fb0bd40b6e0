import MagicString from 'magic-string';
import { ts } from 'ts-morph';
import { printString } from '../../../shared/print/literals.ts';
import type { Import } from '../../../shared/program.ts';
import { freeNamesIn, importedNames } from '../../../shared/syntax/names.ts';
import { hasModifier, isFunctionNode, parse, walk } from '../../../shared/syntax/nodes.ts';
import { readRawTest } from '../../emit/read-test.ts';
import type { Skeleton } from '../../emit/skeleton.ts';
import type { Candidate } from '../../gate/candidate.ts';
import { MODEL_AUTHOR } from '../../model/ledger.ts';
import type { FileJob } from '../author.ts';
import { cleanUpsOf } from '../scenarios/clean-ups.ts';
import { withAwaits } from './awaits.ts';
import { codeIn, declaredNames, statementsIn, testsIn, type RepliedTest } from './reply.ts';
import type { Binding, TestScope } from './scope.ts';

export interface ReplyContext {
  job: Pick<FileJob, 'skeleton' | 'facts' | 'functions' | 'runner'>;
  scope: TestScope;
  /** The `describe` blocks that the tests belong in. */
  titles: string[];
  /** A name for each test, in place of the model's own. */
  name?: string;
}

/**
 * The tests in a reply, each self-contained within the skeleton. The reply's own imports, mocks and hooks are dropped,
 * its helpers move into the tests that use them, and small mistakes that need no model are fixed.
 */
export function candidatesIn(reply: string, context: ReplyContext): Candidate[] {
  const { job, titles } = context;
  const path = job.skeleton.testFile;
  const imports = importedNames(parse(path, codeIn(reply).join('\n')));
  const asyncNames = new Set(
    job.functions
      .filter(({ isAsync, isGenerator, returns }) => !isGenerator && (isAsync || returns.startsWith('Promise<')))
      .map(({ name }) => name.split('.').at(-1)!),
  );
  return testsIn(reply, path).map((test) => {
    const { name, code } = selfContained(test, context);
    const fixed = withAwaits(path, withImports(code, imports, context), asyncNames);
    return {
      ...readRawTest(path, fixed),
      cleanUps: cleanUpsFor(fixed, context),
      author: MODEL_AUTHOR,
      titles,
      name,
      claims: [],
      needsMocks: needsMocks(namesIn(path, code), context),
    };
  });
}

/** A test that uses a framework's testing tools needs that framework's clean-ups. */
function cleanUpsFor(code: string, { job }: ReplyContext): string[] {
  const { facts, skeleton } = job;
  const used = freeNamesIn(skeleton.testFile, code);
  return facts.subjects
    .flatMap(({ drive }) => drive?.needs ?? [])
    .filter(({ imports }) => imports.some((of) => used.has(skeleton.nameOf(of))))
    .flatMap((needs) => cleanUpsOf(needs, job));
}

/** Every identifier in some code, the names of members included. */
export function namesIn(path: string, code: string): Set<string> {
  const names = new Set<string>();
  walk(parse(path, code), (node) => void (ts.isIdentifier(node) && names.add(node.text)));
  return names;
}

function selfContained(test: RepliedTest, { job, scope, name: given }: ReplyContext): { name: string; code: string } {
  const { testFile, testFunction, mockTargets } = job.skeleton;
  const call = (parse(testFile, test.code).statements[0] as ts.ExpressionStatement).expression as ts.CallExpression;
  const [title] = call.arguments;
  const callback = call.arguments.find(isFunctionNode) as ts.ArrowFunction | ts.FunctionExpression;
  const isPlain = ts.isIdentifier(call.expression) && title !== undefined && ts.isStringLiteralLike(title);
  const name = given ?? (title && 'text' in title ? String(title.text) : (title?.getText() ?? '')).replace(/\s+/g, ' ');
  // The gate says what is wrong with these.
  if (!isPlain) return { name, code: `${test.code};` };

  const own = ts.isBlock(callback.body) ? callback.body.statements.flatMap(declaredNames) : [];
  // The reply's own copy of the subject or of a mock is dropped, so that the test uses the real one.
  const isFixed = (each: string): boolean =>
    scope.bindings.get(each)?.of.from === job.facts.path || mockTargets.some((mockTarget) => mockTarget.name === each);
  const offered = test.shared.filter(({ names }) => !names.some((each) => isFixed(each) || own.includes(each)));
  const body = [...test.setUp, statementsIn(callback.body)];
  const used = new Set([body.join('\n')]);
  for (const code of used) {
    const free = freeNamesIn(testFile, code);
    for (const shared of offered) if (shared.names.some((each) => free.has(each))) used.add(shared.code);
  }
  const statements = [...offered.map(({ code }) => code).filter((code) => used.has(code)), ...body];
  const parameters = callback.parameters.map((parameter) => parameter.getText()).join(', ');
  const head = `${hasModifier(callback, ts.SyntaxKind.AsyncKeyword) ? 'async ' : ''}(${parameters}) =>`;
  return { name, code: `${testFunction}(${printString(name)}, ${head} {\n${statements.join('\n')}\n});` };
}

/** Renames each use of an export to the skeleton's name for it, since the skeleton imports only the names that it gave. */
function withImports(code: string, imports: ReturnType<typeof importedNames>, { job, scope }: ReplyContext): string {
  const { skeleton } = job;
  const file = parse(skeleton.testFile, code);
  const free = freeNamesIn(skeleton.testFile, code);
  walk(file, (node) => {
    for (const name of ts.isVariableDeclaration(node) ? [node.name.getText()] : declaredNames(node)) free.delete(name);
  });
  const ownDefault = [...scope.bindings.values()].find(
    ({ of }) => of.from === skeleton.source && of.name === 'default',
  );
  const edited = new MagicString(code);

  walk(file, (node) => {
    if (!ts.isIdentifier(node) || !free.has(node.text)) return;
    const { parent, text } = node;
    const isShorthand = ts.isShorthandPropertyAssignment(parent);
    if ((parent as ts.NamedDeclaration).name === node && !isShorthand) return;
    if (text === 'jest') return void edited.update(node.getStart(), node.end, 'vi');

    const imported = imports.get(text);
    const alias = imported?.specifier.startsWith('.') ? imported.name : undefined;
    const member = alias === '*' && ts.isPropertyAccessExpression(parent) ? parent : undefined;
    const byAlias = alias === 'default' ? ownDefault : scope.bindings.get(member?.name.text ?? alias ?? text);
    const binding = byAlias ?? scope.bindings.get(text);
    // Another file's export must not hide a global such as `Error`, or the runner's own names.
    if (!binding || (binding.of.from !== skeleton.source && !alias && isAmbient(text))) return;
    if (binding.isType && !skeleton.isTyped) return;

    const isInline = binding.isType && scope.isStrictAboutTypes;
    const replacement = isInline ? inlineType(binding.of, skeleton) : skeleton.nameOf(binding.of);
    if (replacement !== text)
      edited.update(
        node.getStart(),
        (byAlias && member ? member : node).end,
        isShorthand ? `${text}: ${replacement}` : replacement,
      );
  });
  return edited.toString();
}

/** A type as `import('./a').A`, since the skeleton imports only values. A dummy name gets the specifier from it. */
function inlineType(of: Import, skeleton: Skeleton): string {
  const local = skeleton.nameOf({ ...of, local: `__${of.local}` });
  const { specifier } = skeleton.importsFor(local).find((line) => line.local === local)!;
  return `import(${printString(specifier)}).${of.name}`;
}

function isAmbient(name: string): boolean {
  return name in globalThis || /^(it|test|expect|vi|describe)$/.test(name);
}

function needsMocks(names: Set<string>, { job: { facts }, scope }: ReplyContext): boolean {
  const isFromElsewhere = ({ of, isType }: Binding): boolean => !isType && of.from !== facts.path;
  return (
    facts.mockTargets.some(({ name }) => names.has(name)) ||
    facts.subjects.some(({ titles, hasEffects }) => hasEffects && titles.some((title) => names.has(title))) ||
    // Effects are not known one by one for other files' exports, nor for what only loading the file reveals.
    [...scope.bindings].some(([name, binding]) => names.has(name) && isFromElsewhere(binding)) ||
    (facts.untyped !== undefined && facts.subjects.length === 0)
  );
}
