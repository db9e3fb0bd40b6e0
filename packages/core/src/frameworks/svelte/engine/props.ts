import { ts } from 'ts-morph';
import { isFromLibrary } from '../../../engine/analysis/exports.ts';
import { record } from '../../../engine/analysis/scenario-shapes.ts';
import type { ShapeTable } from '../../../engine/analysis/shapes.ts';
import type { Field, ShapeId } from '../../../shared/field.ts';
import { printString } from '../../../shared/print/literals.ts';
import { imported } from '../../../shared/program.ts';
import { regionOf } from '../../../shared/syntax/components.ts';
import { hasModifier } from '../../../shared/syntax/nodes.ts';
import { callsOf } from '../../templates/engine/imports.ts';
import { ComponentUsage } from '../../templates/engine/usage.ts';
import { RENDER } from './template.ts';

interface DeclaredProp {
  name: string;
  type?: ts.Type;
  isOptional: boolean;
  fallback?: ts.Expression;
}

/** A component's props. `isGuessed` says that some have no type. */
export function propsOf(table: ShapeTable, file: ts.SourceFile): { shape: ShapeId; isGuessed: boolean } {
  const reader = new ComponentUsage(table);
  const rendered = callsOf(new RegExp(`^${RENDER.replaceAll('$', '\\$')}$`), file).map(({ arguments: [call] }) =>
    call!.getText(),
  );
  const isKnown = (type: ts.Type | undefined): type is ts.Type =>
    type !== undefined && !(type.flags & ts.TypeFlags.Any);
  const declared = declaredIn(table.checker, file);
  const fields = declared.map(({ name, type, isOptional, fallback }): Field => {
    const render = rendered.find((call) => call.startsWith(`${name}(`) || call.startsWith(`${name}?.(`));
    if (render || (type && /^Snippet\b/.test(table.checker.typeToString(type))))
      return {
        name,
        shape: snippetShape(table, name),
        isOptional: type ? isOptional : render!.includes('?.('),
        isUsed: true,
      };
    if (isKnown(type)) return { name, shape: table.of(type), isOptional, isUsed: name.startsWith('on') };
    const usage = reader.readProp(file, name);
    if (fallback) reader.readDefault(fallback, usage);
    const guess = reader.fieldFor(name, usage);
    return fallback ? { name, shape: guess.shape, isOptional: true } : guess;
  });
  return { shape: record(table, fields), isGuessed: declared.some(({ type }) => !isKnown(type)) };
}

/** What `$props()` is taken apart into or declared as, or else the variables that the instance script exports. */
function declaredIn(checker: ts.TypeChecker, file: ts.SourceFile): DeclaredProp[] {
  const declaration = callsOf(/^\$props$/, file)[0]?.parent;
  if (!declaration || !ts.isVariableDeclaration(declaration))
    return file.statements
      .filter(ts.isVariableStatement)
      .filter((node) => regionOf(node)?.kind === 'instance' && hasModifier(node, ts.SyntaxKind.ExportKeyword))
      .flatMap(({ declarationList: { flags, declarations } }) => (flags & ts.NodeFlags.Const ? [] : [...declarations]))
      .map(({ name, type, initializer }) => ({
        name: name.getText(),
        type: type && checker.getTypeFromTypeNode(type),
        isOptional: initializer !== undefined,
        fallback: initializer,
      }));
  const taken = (ts.isObjectBindingPattern(declaration.name) ? declaration.name.elements : ([] as ts.BindingElement[]))
    .filter(({ dotDotDotToken }) => !dotDotDotToken)
    .map(({ propertyName, name, initializer }): DeclaredProp => ({
      name: ((propertyName ?? name) as ts.Identifier).text,
      isOptional: initializer !== undefined,
      fallback: initializer,
    }));
  const written = declaration.type ?? ts.getJSDocType(declaration);
  const members = written ? checker.getTypeFromTypeNode(written).getProperties() : [];
  if (members.length === 0) return taken;
  return members.flatMap((member) => {
    const isOptional = Boolean(member.flags & ts.SymbolFlags.Optional);
    // An element's own attributes number in the hundreds, and only those that the code names can matter.
    const isIdle = isOptional && isFromLibrary(member) && !taken.some(({ name }) => name === member.name);
    return isIdle ? [] : [{ name: member.name, type: checker.getTypeOfSymbol(member), isOptional }];
  });
}

function snippetShape(table: ShapeTable, name: string): ShapeId {
  const text = name === 'children' ? 'Content' : `${name.replace(/\W/g, '')} content`;
  const print = `$0(() => ({ render: () => ${printString(`<span>${text}</span>`)} }))`;
  const items = [imported({ from: 'svelte', name: 'createRawSnippet', local: 'createRawSnippet' })];
  return table.add({ kind: 'constant', value: { kind: 'snippet', run: `($0) => ${print}`, print, items } });
}
