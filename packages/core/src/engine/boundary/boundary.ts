import { isBuiltin } from 'node:module';
import { ts } from 'ts-morph';
import type { MockedModule } from '../../shared/facts.ts';
import { accessedKey, unwrap } from '../../shared/syntax/nodes.ts';
import type { Effects } from '../analysis/effects.ts';
import { injectedOnly } from '../analysis/services.ts';
import type { FoundSubject } from '../analysis/subjects.ts';
import type { ModuleMocking } from '../seams/test-runner.ts';
import { collaboratorsOf, type Collaborators } from './collaborators.ts';
import { callOf, Flow, isInFunction, type Leaf } from './flow.ts';
import { isCredentialCall, isDelegatedLogin, isStore } from './known-packages.ts';
import { modelOf, queriesOf } from './models.ts';
import type { Observations } from './observations.ts';
import { folderOf, type Packages } from './packages.ts';
import { isKnownEffect, startsWith, usesIn, type Use } from './uses.ts';

/** Error classes and predicates are pure by convention. */
const PURE_NAME = /(Error|Exception)$|^is[A-Z]/;
const BESIDE_MODULE = /\bimport\.meta\.(url|dirname)\b|\b__dirname\b/;

export interface BoundaryParts {
  checker: ts.TypeChecker;
  /** The source, and the project's files that load with it. */
  files: ts.SourceFile[];
  packages: Packages;
  observations: Observations;
  moduleMocking: ModuleMocking | undefined;
  /** Packages through which a test itself drives the source. */
  drivers: string[];
  /** Start-up calls whose callbacks are subjects. */
  receivers: Use[];
  effects: Effects;
  subjects: FoundSubject[];
}

export interface MockedLeaf extends Leaf {
  module?: MockedModule;
  /** Tests take callbacks from its calls. */
  isReceiver: boolean;
  /** What it makes is put before a server's routes. */
  makesMiddleware: boolean;
  /** The titles of each subject that can reach it, joined by dots. */
  subjects: string[];
}

/** One specifier of an installed package, as the files use it. */
interface UsedPackage {
  specifier: string;
  folder: string;
  importer: string;
  uses: Use[];
  /** Loading it touches the outside, so none of it can stay real. */
  isWhole?: boolean;
  isTouched?: boolean;
  /** The members to mock, each with all that is made from it. */
  mocked: Set<string>;
}

/** What is real and what is mocked in the tests of one source file. */
export class Boundary {
  /** The uses that lead outside. */
  readonly uses: Use[];
  readonly leaves: MockedLeaf[];
  /** Even a test of a pure function needs the mocks. */
  readonly isMockedAtLoad: boolean;
  /** A run may yet show that more must be mocked. */
  readonly mayGrow: boolean;
  readonly #parts: BoundaryParts;
  readonly #flow: Flow;
  readonly #packages: UsedPackage[];
  readonly #leaves = new Map<Use, Leaf[]>();
  readonly #stuck = new Set<Use>();

  constructor(parts: BoundaryParts) {
    const { checker, observations, effects, subjects } = parts;
    this.#parts = parts;
    const own = this.#collaborators();
    const { files } = own;
    this.#parts = { ...parts, files };
    this.#flow = new Flow(checker, files);
    const all = files.flatMap(usesIn);
    this.#packages = this.#packagesOf(all);
    for (const touch of observations.touches) this.#attribute(touch);
    const spied = this.#packages.flatMap((each) => this.#mockRemoteCalls(each));
    for (const { uses, mocked } of this.#packages)
      for (const use of uses.filter((each) => parts.receivers.includes(each))) mocked.add(memberOf(use));
    this.#mockReceivers();

    const ownReads = observations.touches.some((touch) => touch.files.length === 0) ? [] : ownReadsAmong(all);
    const isMocked = (use: Use): boolean =>
      (isKnownEffect(use) && !ownReads.includes(use)) ||
      this.#standInFor(use) !== undefined ||
      ((isCredentialCall(use) || isDelegatedLogin(use)) &&
        isInFunction(use.node) &&
        (this.#canMockModules || this.#viaOf(use) === 'spy')) ||
      this.#packages.some(({ uses, isWhole, mocked }) => uses.includes(use) && (isWhole || mocked.has(memberOf(use))));
    const stubbed = observations.touches.some(({ isAtLoad }) => !isAtLoad) ? [] : injectedOnly(checker, files);
    const mayRun = (use: Use): boolean =>
      !isInFunction(use.node) ||
      !ts.findAncestor(use.node, (node) => stubbed.includes(node)) ||
      this.#packages.some(({ uses, isWhole }) => isWhole && uses.includes(use));
    const mocked = [...all.filter(mayRun).filter(isMocked), ...own.mocked];
    const real = [...all.filter((use) => mayRun(use) && !mocked.includes(use)), ...spied.map(baseOf), ...own.real];
    for (const use of mocked) if (use.module && !this.#viaOf(use)) this.#stuck.add(use);
    const leaves = mocked.filter((use) => this.isMockable(use)).flatMap((use) => this.#mockedLeavesOf(use));
    const places = [...leaves, ...spied].map(({ use, node }) => ({ ...use, node }));
    const reached = subjects.map(({ subject, declaration }) => ({
      name: subject.titles.join('.'),
      nodes: new Set(effects.reachableFrom(declaration, places).map(({ node }) => node)),
    }));
    this.leaves = [
      ...leaves.map((leaf) => ({ ...leaf, module: this.#moduleOf(leaf.use, leaves, real) })),
      ...spied.map((leaf) => ({ ...leaf, module: spyOn(leaf.use) })),
    ].map((leaf) => ({
      ...leaf,
      isReceiver: parts.receivers.some(({ node }) => node === leaf.node),
      makesMiddleware: this.#flow.isMounted(callOf(leaf.node)),
      subjects: reached.filter(({ nodes }) => nodes.has(leaf.node)).map(({ name }) => name),
    }));
    // A client's methods may be called far from where it is made.
    const ends = this.leaves.filter(({ use, node }) => node !== use.node).map(({ use, node }) => ({ ...use, node }));
    this.uses = [...new Set([...mocked, ...spied.map(({ use }) => use), ...ends, ...this.#stuck])];
    this.isMockedAtLoad =
      own.mocked.length > 0 ||
      mocked.some(({ node }) => !isInFunction(node)) ||
      this.#packages.some(({ isWhole }) => isWhole) ||
      // The search always has the mock, so it never sees the addon refused.
      this.#packages.some(
        ({ uses, folder }) => uses.some((use) => mocked.includes(use)) && parts.packages.isNative(folder),
      ) ||
      observations.touches.some(({ isAtLoad }) => isAtLoad);
    this.mayGrow = this.#packages.length > 0 || ownReads.length > 0;
  }

  isMockable(use: Use): boolean {
    return !this.#stuck.has(use);
  }

  get #canMockModules(): boolean {
    return this.#parts.moduleMocking !== 'none';
  }

  #collaborators(): Collaborators {
    const { checker, files, effects } = this.#parts;
    if (!this.#canMockModules) return { files, mocked: [], real: [] };
    const isReplaced = (use: Use): boolean => this.#standInFor(use) !== undefined;
    return collaboratorsOf({ checker, files, effects, flow: new Flow(checker, files), isReplaced });
  }

  /** The code that a subject's framework wants in the place of a use. */
  #standInFor({ node, module }: Use): string | undefined {
    if (!module || !this.#canMockModules) return undefined;
    return this.#parts.subjects
      .flatMap(({ subject }) => subject.drive?.replacements ?? [])
      .find(({ file, start }) => start === node.getStart() && file === node.getSourceFile().fileName)?.code;
  }

  #packagesOf(uses: Use[]): UsedPackage[] {
    const found = new Map<string, UsedPackage>();
    for (const use of uses) {
      const [specifier, importer] = [use.module?.specifier, use.node.getSourceFile().fileName];
      if (specifier === undefined || isBuiltin(specifier) || this.#parts.drivers.includes(specifier)) continue;
      const folder = this.#parts.packages.folderFor(specifier, importer);
      if (folder && !found.has(specifier))
        found.set(specifier, { specifier, folder, importer, uses: [], mocked: new Set() });
      if (folder) found.get(specifier)!.uses.push(use);
    }
    return [...found.values()];
  }

  #leavesOf(use: Use): Leaf[] {
    if (!this.#leaves.has(use)) this.#leaves.set(use, this.#flow.leavesOf(use));
    return this.#leaves.get(use)!;
  }

  /** Marks the members through which a touch came, as narrowly as its stack allows. */
  #attribute({ files, isOnImport, call, isAtLoad }: Observations['touches'][number]): void {
    const related = this.#relatedTo(files);
    if (isOnImport) {
      const { packages } = this.#parts;
      const loaders = this.#packages.filter((each) => packages.loadedBy(each.specifier, each.importer).has(files[0]!));
      for (const each of loaders.length > 0 ? loaders : related) each.isWhole = true;
      return;
    }
    const isCalled = (use: Use): boolean =>
      this.#leavesOf(use).some(({ callees }) =>
        callees.some(
          (callee) =>
            callee.getSourceFile().fileName === call?.file &&
            [nameOf(callee), ...(callee === use.node ? use.path.slice(-1) : [])].includes(call.callee),
        ),
      );
    const mayHaveActed = (use: Use): boolean =>
      !PURE_NAME.test(use.path.at(-1) ?? '') &&
      !ts.findAncestor(use.node, ts.isDecorator) &&
      !modelOf(this.#parts.checker, use) &&
      this.#leavesOf(use).some(({ node }) => isInFunction(node) || (isAtLoad && callOf(node)));
    const callers = [related, this.#packages].find((list) => call && list.some(({ uses }) => uses.some(isCalled)));
    for (const each of callers ?? related) {
      for (const use of each.uses.filter(callers ? isCalled : mayHaveActed)) {
        each.mocked.add(memberOf(use));
        each.isTouched = true;
      }
    }
  }

  /** The imported packages that own the outermost of these files, or else depend on its owner. */
  #relatedTo(files: string[]): UsedPackage[] {
    for (const owner of new Set(files.map(folderOf))) {
      const owners = this.#packages.filter(({ folder }) => folder === owner);
      if (owners.length > 0) return owners;
      const users = this.#packages.filter(({ folder }) => this.#parts.packages.dependenciesOf(folder).has(owner!));
      if (users.length > 0) return users;
    }
    return [];
  }

  /** Marks what the code waits for, in a package that leads outside. Gives the queries of its models. */
  #mockRemoteCalls(used: UsedPackage): Leaf[] {
    const { checker, files, packages, observations } = this.#parts;
    if (used.isWhole) return [];
    const isRemote = used.isTouched || used.uses.some(isStore) || packages.canConnect(used.specifier, used.importer);
    if (!isRemote && !observations.hasFailedToLoad) return [];
    const models = isRemote ? used.uses.flatMap((use) => modelOf(checker, use) ?? []) : [];
    for (const use of used.uses) {
      if (models.some((model) => model.use === use) || ts.findAncestor(use.node, ts.isDecorator)) continue;
      const leaves = this.#leavesOf(use);
      const isAsync = leaves.some(({ node }) => callOf(node) && this.#flow.isAsync(callOf(node)!));
      const isClient = !isInFunction(use.node) && leaves.some(({ node }) => isInFunction(node));
      const isCalledAtLoad = !isInFunction(use.node) && callOf(use.node) !== undefined;
      // A model stays real, and so must the schema that it is made from.
      const mayHaveFailed = isRemote ? isCalledAtLoad && models.length === 0 : isClient && isAsync;
      const isSuspect = observations.hasFailedToLoad && mayHaveFailed;
      if (isSuspect || (isRemote && isAsync)) used.mocked.add(memberOf(use));
    }
    return [...new Map(models.map((model) => [model.base, model])).values()].flatMap((model) =>
      queriesOf(checker, this.#flow, model, files),
    );
  }

  /** Start-up code may hand a mocked client to a package, as a logger to a middleware, which would refuse it. */
  #mockReceivers(): void {
    if (!this.#packages.some(({ isWhole, mocked }) => isWhole || mocked.size > 0)) return;
    const calls = this.#packages.flatMap((used) =>
      used.uses.flatMap((use) => {
        const call = isInFunction(use.node) || modelOf(this.#parts.checker, use) ? undefined : callOf(use.node);
        return call ? [{ used, member: memberOf(use), call }] : [];
      }),
    );
    const mocked = new Set(calls.filter(({ used, member }) => used.isWhole || used.mocked.has(member)));
    for (const { call } of mocked) {
      for (const value of this.#flow.handOversOf(call)) {
        const outer = ts.findAncestor(value.parent, (node) => ts.isCallLikeExpression(node) || ts.isFunctionLike(node));
        const receiver = calls.find((each) => each.call === outer);
        if (receiver) mocked.add(receiver);
        receiver?.used.mocked.add(receiver.member);
      }
    }
  }

  /** A spy takes the place of the very member that the code calls. */
  #mockedLeavesOf(use: Use): Leaf[] {
    const standIn = this.#standInFor(use);
    if (standIn) return [{ use, path: use.path, node: use.node, callees: [], standIn }];
    // The call that takes callbacks is recorded, even where it makes a client.
    if (this.#parts.receivers.includes(use))
      return [
        { use, path: use.path, node: use.node, callees: [] },
        ...this.#leavesOf(use).filter(({ node }) => node !== use.node),
      ];
    if (!use.module || this.#viaOf(use) !== 'spy') return this.#leavesOf(use);
    return [{ use, path: use.path.slice(use.module.via === 'import' ? 1 : 0), node: use.node, callees: [] }];
  }

  /** How a mock can get to a use under the project's runner, if it can. */
  #viaOf({ module, node }: Use): MockedModule['via'] | undefined {
    const { moduleMocking } = this.#parts;
    const { via, isLookedUp } = module!;
    if (moduleMocking === undefined || (moduleMocking === 'registry' && via !== 'builtin')) return via;
    // The runner's dialect gives the reason why it cannot mock an import.
    return isLookedUp && isInFunction(node) ? 'spy' : via === 'import' ? via : undefined;
  }

  #moduleOf(use: Use, leaves: Leaf[], real: Use[]): MockedModule | undefined {
    if (!use.module) return undefined;
    const via = this.#viaOf(use)!;
    if (via === 'spy') return spyOn(use);
    const isInRegistry = this.#parts.moduleMocking === 'registry';
    const bare = (specifier: string): string => (isInRegistry ? specifier : specifier.replace(/^node:/, ''));
    const isAlike = ({ module }: Use): boolean =>
      module?.via === via && bare(module.specifier) === bare(use.module!.specifier);
    const mocked = leaves.filter((leaf) => isAlike(leaf.use));
    const { specifier } = mocked[0]!.use.module!;
    const others = real.filter(isAlike);
    // A spread copies neither what a package's exports inherit nor the members of its default export.
    const shallowest = via === 'import' || isBuiltin(specifier) ? 2 : 1;
    const kept = others.flatMap(({ path }) => {
      const depth = path.findIndex((_, at) => !mocked.some((leaf) => startsWith(leaf.path, path.slice(0, at + 1))));
      return depth + 1 >= shallowest ? [path.slice(0, depth + 1)] : [];
    });
    return {
      specifier,
      via,
      // Packages get the mock of a built-in too, unless Vitest puts it in place.
      needsOriginal:
        others.length > 0 || (isBuiltin(specifier) && (via !== 'import' || this.#parts.moduleMocking !== undefined)),
      ...(isInRegistry && { isInRegistry }),
      ...(kept.length > 0 && { kept }),
    };
  }
}

/** The same for `import { a }`, `x.a` on a default import, and `require('x').a`. */
function memberOf({ path }: Use): string {
  return path.filter((key) => key !== 'default').join('.');
}

/**
 * Start-up reads of a file beside the module, such as its data or its package.json. They stay real unless a run shows
 * that the file is not the project's own, or a mock of the same function would take them in anyway.
 */
function ownReadsAmong(uses: Use[]): Use[] {
  const isBesideModule = ({ node }: Use): boolean => {
    const call = isInFunction(node) ? undefined : callOf(node);
    return call !== undefined && ts.isCallExpression(call) && BESIDE_MODULE.test(call.arguments[0]?.getText() ?? '');
  };
  return ['readFileSync', 'readFile'].flatMap((name) => {
    const reads = uses.filter((use) => isKnownEffect(use) && use.path.at(-1) === name);
    return reads.every(isBesideModule) ? reads : [];
  });
}

function nameOf(callee: ts.Node): string {
  const node = unwrap(callee as ts.Expression);
  return accessedKey(node) ?? node.getText();
}

function spyOn({ module }: Use): MockedModule {
  return { specifier: module!.specifier, via: 'spy', needsOriginal: true };
}

/** The test reaches a model's base class through the package, so that must stay real. */
function baseOf({ use, path }: Leaf): Use {
  return { ...use, path: [...(use.module!.via === 'import' ? ['default'] : []), path[0]!] };
}
