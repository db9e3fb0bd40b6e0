// A module of settings does all its work as it loads, so its tests set variables and load it afresh.
import { ts } from 'ts-morph';
import { ANY } from '../../shared/facts.ts';
import { hasIgnoreComment } from '../../shared/syntax/ignore.ts';
import { contains } from '../../shared/syntax/nodes.ts';
import { isInFunction } from '../boundary/flow.ts';
import { identifierFor, type Exported } from './exports.ts';
import type { ShapeTable } from './shapes.ts';
import type { FoundSubject } from './subjects.ts';
import { isEnv } from './variables.ts';

/** `found`, or if the file only turns variables into an object of settings, a subject that loads that object. */
export function withSettings(
  table: ShapeTable,
  file: ts.SourceFile,
  exported: Exported[],
  found: FoundSubject[],
): FoundSubject[] {
  const { checker } = table;
  const isData = ({ symbol }: Exported): boolean => {
    const type = checker.getTypeOfSymbol(symbol);
    const members = type.getProperties().map((member) => checker.getTypeOfSymbol(member));
    const isObject = type.flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection);
    return Boolean(isObject) && [type, ...members].every((each) => each.getCallSignatures().length === 0);
  };
  const readsVariables = contains(file, (node) => isEnv(node) && !isInFunction(node));
  const settings = readsVariables && found.every(({ subject }) => subject.use === 'get') && exported.find(isData);
  if (!settings) return found;
  const { of, symbol, declaration } = settings;
  const returns = table.add({ kind: 'builtin', name: 'Promise', arguments: [ANY] });
  const loading: FoundSubject = {
    subject: {
      titles: [of.local],
      fn: -1,
      use: 'call',
      target: { kind: 'reload', name: identifierFor(`load-${of.local}`), of, items: [] },
      signatures: [{ parameters: [], returns }],
    },
    symbol,
    declaration: file,
    isIgnored: hasIgnoreComment(declaration),
  };
  return [loading, ...found.filter(({ subject }) => subject.titles[0] !== of.local)];
}
