import { diffArrays } from 'diff';
import { ts } from 'ts-morph';
import type { ChangedFunction } from '../../shared/reports/catch.ts';
import { isInEpilogue } from '../../shared/syntax/components.ts';
import { hasIgnoreComment, isIgnoredFile } from '../../shared/syntax/ignore.ts';
import { parse } from '../../shared/syntax/nodes.ts';
import { normalised } from './diff.ts';
import { sharedArity } from './signatures.ts';
import { codeOf, isFunctionUnit, unitsOf, type FunctionUnit, type Unit } from './units.ts';

/** Past this many changed lines, the whole file counts as rewritten. */
const MAX_EDIT_LENGTH = 3000;

/** One version of an edited file. */
export interface Version {
  file: ts.SourceFile;
  units: Unit[];
  /** The lines that only this version has, and those beside a place where only the other has any. */
  lines: Set<number>;
  /** The innermost units at those lines, where their code differs. */
  changed: Unit[];
}

export interface EditedFunction extends Omit<ChangedFunction, 'wasRun'> {
  before?: FunctionUnit;
  after?: FunctionUnit;
  arity: number;
}

/** What a diff did to the code of one file. */
export interface SourceChange {
  before: Version;
  after: Version;
  functions: EditedFunction[];
}

export function editOf(old: { path: string; text: string }, now: { path: string; text: string }): SourceChange {
  const [before, after] = [old, now].map(({ path, text }): Version => {
    const file = parse(path, text);
    return { file, units: unitsOf(file).filter(({ node }) => !isInEpilogue(node)), lines: new Set(), changed: [] };
  }) as [Version, Version];
  dropIgnored([before, after]);
  markLines(before, after);
  before.changed = changedUnits(before, after);
  after.changed = changedUnits(after, before);

  const named = ({ units }: Version, name: string): FunctionUnit[] =>
    units.filter(isFunctionUnit).filter((unit) => unit.name === name);
  const lacking = (version: Version, other: Version): Unit[] =>
    version.units.filter(({ name }) => name !== undefined && named(other, name).length === 0);
  const touched = [...after.changed, ...before.changed, ...lacking(after, before), ...lacking(before, after)];
  const functions = [...new Set(touched.flatMap(({ name }) => name ?? []))].map((name): EditedFunction => {
    // Several can share a name, as a getter and its setter do.
    const index = Math.max(
      0,
      ...[before, after].map((each) => named(each, name).findIndex((unit) => each.changed.includes(unit))),
    );
    const [was, is] = [before, after].map((version) => named(version, name)[index] ?? named(version, name)[0]);
    const arity = was && is ? sharedArity(was.node, is.node) : Infinity;
    const status = !was ? 'new' : !is ? 'removed' : arity < 0 ? 'signature changed' : 'changed';
    return { name, line: (is ?? was)!.firstLine, status, before: was, after: is, arity };
  });
  return { before, after, functions: functions.sort((a, b) => a.line - b.line) };
}

/** The first changed line within any of `units`. */
export function changedLineIn({ lines }: Version, units: Unit[]): number | undefined {
  return [...lines].find((line) => units.some((unit) => holds(unit, line)));
}

function holds({ firstLine, lastLine }: Unit, line: number): boolean {
  return firstLine <= line && line <= lastLine;
}

/** What either version marks as ignored is left out of both. */
function dropIgnored(versions: Version[]): void {
  const isIgnored = ({ node }: Unit): boolean => ts.findAncestor(node, hasIgnoreComment) !== undefined;
  const names = new Set(versions.flatMap(({ units }) => units.filter(isIgnored).flatMap(({ name }) => name ?? [])));
  const isWholeFile = versions.some(({ file }) => isIgnoredFile(file));
  for (const version of versions)
    version.units = version.units.filter((unit) => !isWholeFile && !isIgnored(unit) && !names.has(unit.name!));
}

function markLines(before: Version, after: Version): void {
  const [old, now] = [before, after].map(({ file }) => normalised(file.text)!.split('\n')) as [string[], string[]];
  const parts = diffArrays(old, now, { maxEditLength: MAX_EDIT_LENGTH }) ?? [
    { added: false, removed: true, count: old.length },
    { added: true, removed: false, count: now.length },
  ];
  let [oldLine, newLine] = [1, 1];
  for (const [index, { added, removed, count }] of parts.entries()) {
    if (added || removed) {
      const [own, line, other, otherLine] = added
        ? [after, newLine, before, oldLine]
        : [before, oldLine, after, newLine];
      for (let offset = 0; offset < count; offset++) own.lines.add(line + offset);
      const isReplacement = added ? parts[index - 1]?.removed : parts[index + 1]?.added;
      if (!isReplacement) other.lines.add(otherLine - 1).add(otherLine);
    }
    if (!added) oldLine += count;
    if (!removed) newLine += count;
  }
}

function changedUnits({ units, lines }: Version, other: Version): Unit[] {
  const contains = ({ node }: Unit, inner: Unit): boolean => node.pos <= inner.node.pos && inner.node.end <= node.end;
  const differs = new Map<Unit, boolean>();
  const isDifferent = (unit: Unit): boolean => {
    if (!differs.has(unit)) {
      const code = codeOf(unit);
      const rivals = other.units.filter(({ name, names }) => name === unit.name && names.join() === unit.names.join());
      differs.set(unit, !rivals.some((rival) => codeOf(rival) === code));
    }
    return differs.get(unit)!;
  };
  const changed = [...lines].flatMap((line) => {
    const around = units.filter((unit) => holds(unit, line) && isDifferent(unit));
    return around.filter((unit, index) => !around.slice(index + 1).some((inner) => contains(unit, inner)));
  });
  return [...new Set(changed)];
}
