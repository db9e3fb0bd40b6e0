// A collaborator is a module of the project through which code reaches a database: a client, a model or a service.
// Tests replace it where it is imported, so that they state its replies and not those of every query behind it.
import { ts } from 'ts-morph';
import type { Effects } from '../analysis/effects.ts';
import { resolveAlias } from '../analysis/exports.ts';
import { callOf, type Flow } from './flow.ts';
import { isStore } from './known-packages.ts';
import { loadsIn, startsWith, usesOfAnyModuleIn, type Use } from './uses.ts';

export interface Collaborators {
  /** The files that still load, the source first. */
  files: ts.SourceFile[];
  /** Their uses of the project's modules that get a mock, with each module's path as its specifier. */
  mocked: Use[];
  /** Their other uses of those modules. */
  real: Use[];
}

export interface CollaboratorParts {
  checker: ts.TypeChecker;
  files: ts.SourceFile[];
  effects: Effects;
  flow: Flow;
  /** It is to be replaced whatever it reaches. */
  isReplaced(use: Use): boolean;
}

export function collaboratorsOf({ checker, files, effects, flow, isReplaced }: CollaboratorParts): Collaborators {
  const [source] = files as [ts.SourceFile];
  const stores = files.flatMap(usesOfAnyModuleIn).filter(isStore);
  if (stores.length === 0 && !files.flatMap(usesOfAnyModuleIn).some(isReplaced)) return { files, mocked: [], real: [] };

  const fileAt = (specifier: ts.Node): ts.SourceFile | undefined =>
    checker
      .getSymbolAtLocation(specifier)
      ?.declarations?.find((each): each is ts.SourceFile => files.includes(each as ts.SourceFile));
  const ownUsesIn = (file: ts.SourceFile): Use[] =>
    usesOfAnyModuleIn(file).flatMap((use) => {
      const home = use.module && fileAt(use.module.origin);
      return home && home !== source ? [{ ...use, module: { ...use.module!, specifier: home.fileName } }] : [];
    });
  const callsOf = (use: Use): ts.Node[] => flow.leavesOf(use).flatMap(({ node }) => callOf(node) ?? []);
  const isAwaited = (use: Use): boolean => callsOf(use).some((call) => flow.isAsync(call));
  const reachesStore = (use: Use): boolean =>
    [use.node, ...flow.leavesOf(use).map(({ node }) => node)].some(
      (node) => effects.reachableFrom(node, stores).length > 0,
    );
  // A document is made by its real model, which gives it its defaults and its methods.
  const makesDocument = ({ node }: Use): boolean => {
    const symbol = ts.isNewExpression(node.parent) ? checker.getSymbolAtLocation(node) : undefined;
    return symbol !== undefined && !(resolveAlias(checker, symbol).flags & ts.SymbolFlags.Class);
  };
  const mockedAmong = (uses: Use[]): Use[] => {
    // What another file passes on whole from `require()` may be a class, which a mock with the rest spread in is not.
    const mustStayReal = uses.some(
      (use) => makesDocument(use) || (use.path.length === 0 && use.module!.via === 'require' && !callOf(use.node)),
    );
    const isCollaborator = !mustStayReal && uses.some((use) => isAwaited(use) && reachesStore(use));
    const called = isCollaborator
      ? uses.filter((use) => isAwaited(use) || (callsOf(use).length > 0 && reachesStore(use)))
      : [];
    const seeds = [...called, ...uses.filter(isReplaced)];
    // A client that is handed on whole is the same mock. A module that is, as by a re-export, stays real.
    return uses.filter(
      (use) => seeds.includes(use) || (use.path.length > 0 && seeds.some(({ path }) => startsWith(path, use.path))),
    );
  };

  const uses = new Map<ts.SourceFile, Use[]>();
  const loaded = new Set([source]);
  for (;;) {
    const count = loaded.size;
    for (const file of loaded) if (!uses.has(file)) uses.set(file, ownUsesIn(file));
    const all = [...uses.values()].flat();
    const [mocked, real]: [Use[], Use[]] = [[], []];
    const whole = new Set<string>();
    for (const path of new Set(all.map(({ module }) => module!.specifier))) {
      const own = all.filter(({ module }) => module!.specifier === path);
      const taken = mockedAmong(own);
      mocked.push(...taken);
      if (taken.length > 0) real.push(...own.filter((use) => !taken.includes(use)));
      if (taken.length === own.length) whole.add(path);
    }
    for (const next of [...loaded].flatMap(loadsIn).flatMap((specifier) => fileAt(specifier) ?? []))
      if (!whole.has(next.fileName)) loaded.add(next);
    if (loaded.size === count) return { files: mocked.length > 0 ? [...loaded] : files, mocked, real };
  }
}
