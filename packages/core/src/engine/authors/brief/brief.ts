// What a model or an agent is told about some mutants of one file.
import type { ts } from 'ts-morph';
import { COMPONENT_FILE } from '../../../shared/component-files.ts';
import type { MockTarget } from '../../../shared/facts.ts';
import { estimateTokens } from '../../../shared/model/estimate-tokens.ts';
import type { Mutant } from '../../../shared/mutation-plan.ts';
import type { Toolchain } from '../../toolchain.ts';
import type { FileJob } from '../author.ts';
import { TestScope } from '../written/scope.ts';
import { callSitesOf, type CallSite } from './call-sites.ts';
import { CodeGraph } from './code-graph.ts';
import { componentExcerptOf, excerptOf } from './excerpts.ts';
import { scrubberFor } from './scrub.ts';
import { selectCode } from './selection.ts';
import { aimsOf, entriesOf, targetsFor, type ModelTarget, type TargetEntry } from './targets.ts';

/** Related code may take this many tokens, and so many more for each mutant. */
const RELATED_TOKENS = { least: 350, perMutant: 25, most: 2500 };
const MOST_CALL_SITES = 3;
const NOTABLE_OPTIONS = [
  'strict',
  'noUncheckedIndexedAccess',
  'exactOptionalPropertyTypes',
  'noUnusedLocals',
  'noUnusedParameters',
  'noImplicitOverride',
  'erasableSyntaxOnly',
];

/** What to try in turn until a brief fits: a share of the related code, and how many lines around each mutant. */
export const BRIEF_SIZES = [
  { share: 1, radius: Infinity },
  { share: 0.4, radius: Infinity },
  { share: 0, radius: Infinity },
  { share: 0, radius: 12 },
  { share: 0, radius: 3 },
];

export interface BriefRequest {
  targets: ModelTarget[];
  numberOf(mutant: Mutant): number;
  /** The mutants that some test runs. */
  covered: ReadonlySet<number>;
  size?: (typeof BRIEF_SIZES)[number];
}

export class Briefer {
  readonly job: FileJob;
  readonly scope: TestScope;
  readonly entries: TargetEntry[];
  /** Removes what must not leave the machine. */
  readonly scrub: (text: string) => string;
  readonly #toolchain: Toolchain;
  readonly #graph: CodeGraph;
  readonly #callSites: Map<string, CallSite>;

  static async open(toolchain: Toolchain, job: FileJob): Promise<Briefer> {
    return new Briefer(toolchain, job, await callSitesOf(toolchain, job.facts.path));
  }

  private constructor(toolchain: Toolchain, job: FileJob, callSites: Map<string, CallSite>) {
    this.job = job;
    this.scope = new TestScope(toolchain, job);
    this.entries = entriesOf(job, this.scope);
    this.scrub = scrubberFor(toolchain);
    this.#toolchain = toolchain;
    this.#graph = new CodeGraph(this.scope);
    this.#callSites = callSites;
  }

  targetsFor(mutants: number[]): ModelTarget[] {
    return targetsFor(mutants, this.entries, this.job, this.scope, this.#graph);
  }

  /** What is the same for the whole project comes first, and then what is for the whole file, so that prompt caches hit. */
  get setting(): string {
    const { skeleton, runner } = this.job;
    const options = this.scope.program.getCompilerOptions();
    const checks = NOTABLE_OPTIONS.filter((name) => options[name]).join(', ');
    const { name: environment } = skeleton.profile.environment;
    const placeOf = ({ module, path }: MockTarget): string =>
      [module?.specifier ?? [], path.join('.')].flat().join(' ');
    const mocks = skeleton.mockTargets.filter(({ inert }) => !inert).map((each) => `${each.name} for ${placeOf(each)}`);
    const standIns = skeleton.mockTargets.filter(({ inert }) => inert).map(placeOf);
    const tools = new Map(
      this.job.facts.subjects
        .flatMap(({ drive }) => drive?.needs.imports ?? [])
        .map(({ local, from }) => [local, from]),
    );
    return [
      skeleton.isTyped ? `Tests must type-check${checks && ` under ${checks}`}.` : 'Write JavaScript, with no types.',
      `They run on Node ${parseInt(process.versions.node)}${environment === 'node' ? '' : `, in ${environment}`}${skeleton.dialect.isVerbatim ? '' : `, translated for ${runner.title}`}.`,
      `They go in ${this.#toolchain.project.nameOf(skeleton.testFile)}${skeleton.testFile.endsWith('x') || tools.size === 0 ? '' : ', which cannot hold JSX'}.`,
      tools.size > 0 && `In scope: ${[...tools.keys()].join(', ')} (${[...new Set(tools.values())].join(', ')}).`,
      mocks.length > 0 &&
        `These vi.fn() mocks are in scope and in place, and give undefined until a test sets them: ${mocks.join('; ')}.`,
      standIns.length > 0 &&
        `These are replaced by code that does nothing, or only calls next(): ${standIns.join('; ')}.`,
      Boolean(this.#toolchain.masked.spansOf(skeleton.source)?.length) &&
        'Secrets in the code are stand-ins, and no test may depend on one.',
    ]
      .filter(Boolean)
      .join(' ');
  }

  /** The related code, file by file, and then the source with its mutants. */
  codeFor({ targets, numberOf, covered, size = BRIEF_SIZES[0]! }: BriefRequest): string {
    const { scope, job } = this;
    const aims = aimsOf(targets);
    const { least, perMutant, most } = RELATED_TOKENS;
    let room = size.share * Math.min(most, least + perMutant * aims.length);
    const callers = new Set(targets.flatMap(({ titles }) => this.#callSites.get(titles[0]!) ?? []));
    const sites = [...callers].slice(0, MOST_CALL_SITES).flatMap(({ file, code }) => {
      if (estimateTokens(code) > room / 3) return [];
      room -= estimateTokens(code);
      return `// a caller, in ${file}\n${code}`;
    });
    const details = selectCode(targets, job.facts, scope, this.#graph, room);
    const others = [...new Set([...details.keys()].map((holder) => holder.getSourceFile()))].filter(
      (file) => file !== scope.file,
    );
    const headed = (file: ts.SourceFile, code: string): string =>
      `// ${this.#toolchain.project.nameOf(file.fileName)}\n${code}`;
    const mutants = aims.map((aim) => ({ ...aim, number: numberOf(aim), isCovered: covered.has(aim.id) }));
    const own =
      COMPONENT_FILE.test(job.facts.path) && size.radius === Infinity
        ? componentExcerptOf(this.#toolchain.masked.read(job.facts.path)!, scope.file, mutants)
        : excerptOf(scope.file, details, mutants, size.radius);
    return fenced(
      [
        ...others
          .sort((a, b) => (a.fileName < b.fileName ? -1 : 1))
          .map((file) => headed(file, excerptOf(file, details))),
        ...new Set(sites),
        headed(scope.file, own),
      ].join('\n\n'),
    );
  }
}

/** The fence is longer than any in the code, which therefore cannot close it. */
export function fenced(code: string): string {
  const fence = '`'.repeat(Math.max(2, ...(code.match(/`+/g) ?? []).map((run) => run.length)) + 1);
  return `${fence}\n${code}\n${fence}`;
}
