// Code that takes a schema, as validation middleware does, gets a small real one: no stub could accept and refuse input.
import { ts } from 'ts-morph';
import type { ShapeId } from '../../shared/field.ts';
import { imported, type Import } from '../../shared/program.ts';
import { importedNames } from '../../shared/syntax/names.ts';
import type { ShapeSink } from './usage.ts';

interface Library {
  of: Import;
  /** Its types that any schema of an object fits. */
  types: RegExp;
  /** What follows a field's type to make it required. */
  required: string;
}

const LIBRARIES: Library[] = [
  { of: { from: 'zod', name: 'z', local: 'z' }, types: /^Zod(Type|Object)$/, required: '' },
  { of: { from: 'joi', name: 'default', local: 'Joi' }, types: /^(Any|Object)Schema$/, required: '.required()' },
  { of: { from: 'yup', name: '*', local: 'yup' }, types: /^(Object)?Schema$/, required: '.required()' },
];

/** Schemas for a parameter that takes any, if it does. */
export function schemaShape(table: ShapeSink, parameter: ts.ParameterDeclaration, type: ts.Type): ShapeId | undefined {
  const library = libraryOf(table.checker, parameter, type);
  if (!library) return undefined;
  const { of, required } = library;
  const record = `$0.object({ id: $0.number()${required}, name: $0.string()${required} })`;
  const code = parameter.parent.getText();
  // A schema may describe the body alone, or the request's parts, together or one by one.
  const isByPart = !parameter.type && new RegExp(`\\b${parameter.name.getText()}(\\.body|\\[|, \\[)`).test(code);
  const print = isByPart ? `{ body: ${record} }` : /\bbody: /.test(code) ? `$0.object({ body: ${record} })` : record;
  const items = [{ name: of.local, shape: table.add({ kind: 'constant', value: imported(of) }) }];
  return table.add({ kind: 'snippet', run: `($0) => (${print})`, print, items });
}

function libraryOf(checker: ts.TypeChecker, parameter: ts.ParameterDeclaration, type: ts.Type): Library | undefined {
  const file = parameter.getSourceFile();
  if (file.isDeclarationFile || !/schema$/i.test(parameter.name.getText())) return undefined;
  if (type.flags & ts.TypeFlags.Any) {
    const specifiers = [...importedNames(file).values()].map(({ specifier }) => specifier);
    return LIBRARIES.find(({ of }) => specifiers.includes(of.from));
  }
  const bound = checker.getBaseConstraintOfType(type) ?? type;
  return LIBRARIES.find(({ of, types }) =>
    (bound.isUnion() ? bound.types : [bound]).some(
      ({ symbol }) =>
        types.test(symbol?.name ?? '') &&
        symbol.declarations?.[0]?.getSourceFile().fileName.includes(`/node_modules/${of.from}/`),
    ),
  );
}
