import { ts } from 'ts-morph';
import { definitionOf, valueOf } from '../../../engine/analysis/definitions.ts';
import { exportsOf, resolveAlias } from '../../../engine/analysis/exports.ts';
import { entriesOf } from '../../../engine/analysis/rows.ts';
import { constant, oneOf, optional, record } from '../../../engine/analysis/scenario-shapes.ts';
import type { ShapeTable } from '../../../engine/analysis/shapes.ts';
import type { SplitSubjects } from '../../../engine/analysis/split-subjects.ts';
import type { FoundSubject } from '../../../engine/analysis/subjects.ts';
import type { Detection, DetectionContext } from '../../../engine/seams/framework.ts';
import type { Field } from '../../../shared/field.ts';
import { isInstalled } from '../../../shared/manifest.ts';
import { get, imported, type Expr } from '../../../shared/program.ts';
import { hasIgnoreComment } from '../../../shared/syntax/ignore.ts';
import { CHANGES_PER_FIELD, type SchemaDetails } from '../scenario.ts';
import { chainOf, inputOf, isSchema } from './structure.ts';

const MAX_NESTING = 3;
const MAX_PLACES = 24;

/** Finds the schemas that a file exports, by themselves or within objects. */
export function subjectsIn({ table, found, loaded: [file] }: DetectionContext): SplitSubjects {
  const { checker } = table;
  const detections = new Map<FoundSubject, Detection>();
  const visit = (titles: string[], target: Expr, symbol: ts.Symbol, value: ts.Expression): void => {
    const named = ts.isShorthandPropertyAssignment(value.parent) ? valueOf(checker, value.parent) : value;
    const node = named && definitionOf(checker, named);
    if (!node || node.getSourceFile() !== file) return;
    if (ts.isObjectLiteralExpression(node) && titles.length <= MAX_NESTING)
      for (const [key, inner] of entriesOf(node)) visit([...titles, key], get(target, key), symbol, inner);
    if (!ts.isCallExpression(node) || !isSchema(checker, node)) return;
    const subject = { titles, fn: -1, use: 'call' as const, target, signatures: [] };
    const isIgnored = ts.findAncestor(node, hasIgnoreComment) !== undefined;
    detections.set(
      { subject, symbol, declaration: node, isIgnored },
      detectionOf(table, titles.findLast((title) => !/^(body|query|params)$/.test(title)) ?? '', node),
    );
  };
  for (const { of, symbol, declaration } of exportsOf(checker, file!)) {
    const value = valueOf(checker, declaration);
    if (value) visit([of.local], imported(of), symbol, value);
    // The names in `module.exports = { a, b }` are exports of their own to the compiler.
    for (const member of ts.isSourceFile(declaration) ? checker.getExportsOfModule(symbol) : []) {
      const { valueDeclaration } = resolveAlias(checker, member);
      const inner = valueDeclaration && valueOf(checker, valueDeclaration);
      if (inner) visit([of.local, member.name], get(imported(of), member.name), member, inner);
    }
  }
  const owners = new Set([...detections.keys()].map(({ subject }) => subject.titles[0]));
  const others = found.filter(({ subject }) => subject.fn >= 0 || !owners.has(subject.titles[0]));
  return [...others.map((each): [FoundSubject] => [each]), ...detections];
}

function detectionOf(table: ShapeTable, title: string, schema: ts.CallExpression): Detection {
  const { library, specifier } = chainOf(table.checker, schema)!;
  const input = { ...inputOf(table, title.replace(/Schema$/, ''), schema), isOptional: false };
  const shapes = table.finish();
  const placesIn = (field: Field, path: string[]): SchemaDetails['places'] => {
    const shape = shapes[field.shape]!;
    const inner = shape.kind === 'object' && path.length < MAX_NESTING ? shape.fields : [];
    return [{ path, field }, ...inner.flatMap((each) => placesIn(each, [...path, each.name]))];
  };
  const places = placesIn(input, []).slice(0, MAX_PLACES);
  const changes = Array.from({ length: places.length * CHANGES_PER_FIELD }, (_, at) => constant(table, at));
  const { fileName } = schema.getSourceFile();
  const typebox = specifier.endsWith('/typebox') || !isInstalled('typebox', fileName) ? '@sinclair/typebox' : 'typebox';
  const details: SchemaDetails = {
    places,
    checker: library === 'typebox' ? `${typebox}/value` : library === 'valibot' ? specifier : undefined,
  };
  return {
    kind: library,
    scenario: record(table, [
      { name: 'input', shape: table.add({ kind: 'snippet', run: '(value) => value', print: '$0', items: [input] }) },
      optional('change', oneOf(table, changes)),
    ]),
    needs: { packages: [], imports: [] },
    details,
  };
}
