import { ts } from 'ts-morph';
import { isFromLibrary } from '../../../engine/analysis/exports.ts';
import { oneOf, optional, record } from '../../../engine/analysis/scenario-shapes.ts';
import type { ShapeTable } from '../../../engine/analysis/shapes.ts';
import type { FoundSubject } from '../../../engine/analysis/subjects.ts';
import { STRING } from '../../../shared/facts.ts';
import type { Field, ShapeId } from '../../../shared/field.ts';
import { isJavaScript } from '../../../shared/paths.ts';
import { contains, isFunctionNode } from '../../../shared/syntax/nodes.ts';
import { componentFields, hookFields, startsTimers, type Lifecycle } from '../../dom/engine/scenarios.ts';
import { untypedProps } from './untyped-props.ts';

export function propsOf(table: ShapeTable, { signature, subject }: FoundSubject, code: ts.Node): ShapeId {
  const { checker } = table;
  const file = code.getSourceFile();
  const [parameter] = isFunctionNode(code) ? code.parameters : [];
  const declared = signature?.parameters[0];
  const type = parameter ? checker.getTypeAtLocation(parameter) : declared && checker.getTypeOfSymbol(declared);

  if (!type || type.flags & ts.TypeFlags.Any || isJavaScript(file.fileName))
    return untypedProps(table, code, subject.titles[0]!);

  const fieldsOf = (variant: ts.Type): Field[] =>
    checker
      .getApparentType(variant)
      .getProperties()
      .flatMap((prop) => {
        const isOptional = Boolean(prop.flags & ts.SymbolFlags.Optional);
        const isMentioned = (): boolean =>
          prop.name === 'children' || contains(code, (node) => ts.isIdentifier(node) && node.text === prop.name);
        // An element's own attributes number in the hundreds, and only those that the code names can matter.
        if (isOptional && (/^(ref|key)$/.test(prop.name) || (isFromLibrary(prop) && !isMentioned()))) return [];
        const propType = checker.getTypeOfSymbol(prop);
        const takesText = /\bReact(Node|Portal)\b/.test(checker.typeToString(propType)) && propType.isUnion();
        const isContent = takesText && checker.isTypeAssignableTo(checker.getStringType(), propType);
        return [{ name: prop.name, shape: isContent ? STRING : table.of(propType), isOptional }];
      });
  return oneOf(
    table,
    (type.isUnion() ? type.types : [type]).map((variant) => record(table, fieldsOf(variant))),
  );
}

function lifecycleOf(code: ts.Node): Lifecycle {
  return {
    remembers: /(Effect|Memo|Callback|DidUpdate)\b/.test(code.getText()),
    cleansUp: /Effect\b|Unmount\b/.test(code.getText()),
    startsTimers: startsTimers(code.getSourceFile().text),
  };
}

export function componentScenario(table: ShapeTable, found: FoundSubject, code: ts.Node): ShapeId {
  return record(table, componentFields(table, propsOf(table, found, code), lifecycleOf(code)));
}

/** `provider` is the shape of the provider's props. */
export function hookScenario(table: ShapeTable, found: FoundSubject, provider?: ShapeId): ShapeId {
  return record(table, [
    ...hookFields(table, found, lifecycleOf(found.declaration)),
    ...(provider === undefined ? [] : [optional('provider', provider)]),
  ]);
}
