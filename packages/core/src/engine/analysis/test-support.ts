import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll } from 'vitest';
import type { FileFacts } from '../../shared/facts.ts';
import type { ShapeId } from '../../shared/field.ts';
import { Files } from '../../shared/files.ts';
import type { Observations } from '../boundary/observations.ts';
import { Sources } from '../mutation/instrument/sources.ts';
import { Tsconfigs } from '../project/tsconfigs.ts';
import type { FrameworkAdapter } from '../seams/framework.ts';
import type { ModuleMocking } from '../seams/test-runner.ts';
import { Analyser, type Analysis } from './analyser.ts';
import { Compiler } from './compiler.ts';

const folder = realpathSync(mkdtempSync(join(tmpdir(), 'testwright-analysis-')));
afterAll(() => rmSync(folder, { recursive: true }));

/** Analyses the first of these files, which is taken to import the others. */
export function analyseFiles(
  texts: Record<string, string>,
  frameworks: FrameworkAdapter[] = [],
  { observedIn, moduleMocking }: { observedIn?(root: string): Observations; moduleMocking?: ModuleMocking } = {},
): Analysis {
  const root = mkdtempSync(join(folder, 'project-')).replaceAll('\\', '/');
  for (const [name, text] of Object.entries(texts)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), text);
  }
  const files = new Files();
  const sources = new Sources(files);
  sources.paths = Object.keys(texts)
    .filter((name) => !name.startsWith('node_modules/'))
    .map((name) => `${root}/${name}`);
  const [path, ...imports] = sources.paths;
  const analyser = new Analyser(new Compiler(root, files), new Tsconfigs(root, undefined), sources, files, frameworks);
  return analyser.analyse(path!, { imports, closure: imports, callers: [] }, observedIn?.(root), moduleMocking);
}

/** The shapes that a path of field names leads to, through any unions, lists and partial objects on the way. */
export function shapesAt(facts: FileFacts, id: ShapeId, ...path: string[]): FileFacts['shapes'] {
  const shape = facts.shapes[id]!;
  if (shape.kind === 'union') return [...new Set(shape.options.flatMap((each) => shapesAt(facts, each, ...path)))];
  if (shape.kind === 'array') return shapesAt(facts, shape.item, ...path);
  if (shape.kind === 'partial') return shapesAt(facts, shape.of, ...path);
  if (path.length === 0) return [shape];
  const field = shape.kind === 'object' ? shape.fields.find(({ name }) => name === path[0]) : undefined;
  return field ? shapesAt(facts, field.shape, ...path.slice(1)) : [];
}

/** The names of the fields, or the constant values, that `shapesAt` finds. */
export function contentsAt(facts: FileFacts, id: ShapeId, ...path: string[]): unknown[] {
  const contents = shapesAt(facts, id, ...path).flatMap((shape): unknown[] => {
    if (shape.kind === 'object') return shape.fields.map(({ name }) => name);
    return shape.kind === 'constant' && shape.value.kind === 'literal' ? [shape.value.value] : [];
  });
  return [...new Set(contents)];
}
