import pLimit from 'p-limit';
import { Briefer } from '../../engine/authors/brief/brief.ts';
import { aimsOf } from '../../engine/authors/brief/targets.ts';
import { withinBoundary } from '../../engine/authors/within-boundary.ts';
import { Judgements } from '../../engine/authors/written/opinions.ts';
import { settleSkeleton } from '../../engine/authors/search/settle.ts';
import { assess, type Assessment } from '../../engine/mutation/assess.ts';
import { selectSources } from '../../engine/project/selection.ts';
import type { Context } from '../../engine/session.ts';
import type { Toolchain } from '../../engine/toolchain.ts';
import { TestwrightError } from '../../shared/errors.ts';
import { FileProblem, problemOf } from '../../shared/file-problem.ts';
import type { MissingFile, MissingReport } from '../../shared/reports/agents.ts';
import type { MissingRequest } from '../../shared/requests.ts';
import { count } from '../../shared/text.ts';

const MUTANTS_PER_PAGE = 60;
const FILES_PER_PAGE = 4;

/** Some of one file's open mutants. */
interface Gap {
  assessment: Assessment;
  mutants: number[];
}

/** Ranks files by the mutants that their tests leave alive, and gives one page of the briefs on those. Writes nothing. */
export async function missing(context: Context, request: MissingRequest): Promise<MissingReport> {
  const { project, emit, signal } = context;
  const { page = 1 } = request;
  const sources = await selectSources(project, request);
  emit({ type: 'planned', files: sources.map((source) => project.nameOf(source)) });
  const toolchain = await context.toolchain();

  const surveyed = await pLimit(project.settings.workers).map(
    sources,
    async (source): Promise<{ file: MissingFile; gap?: Gap }> => {
      const name = project.nameOf(source);
      emit({ type: 'file-started', source: name });
      try {
        return await survey(source, toolchain, signal);
      } catch (error) {
        signal.throwIfAborted();
        return { file: { source: name, problem: problemOf(error), mutants: 0, open: 0, opinions: [] } };
      } finally {
        emit({ type: 'file-finished', source: name });
      }
    },
  );
  surveyed.sort((a, b) => b.file.open - a.file.open);

  const pages = pagesOf(surveyed.flatMap(({ gap }) => gap ?? []));
  if (!Number.isInteger(page) || page < 1 || page > Math.max(1, pages.length))
    throw new TestwrightError(
      'BAD_USAGE',
      `There is no page ${page}, as what is missing fills ${count(pages.length, 'page')}. Ask for page 1.`,
    );
  const briefs: MissingReport['briefs'] = [];
  for (const gap of pages[page - 1] ?? [])
    briefs.push({ source: project.nameOf(gap.assessment.facts.path), text: await briefOn(gap, toolchain, signal) });
  return { root: project.root, files: surveyed.map(({ file }) => file), page, pages: pages.length, briefs };
}

async function survey(
  source: string,
  toolchain: Toolchain,
  signal: AbortSignal,
): Promise<{ file: MissingFile; gap?: Gap }> {
  const { project } = toolchain;
  const [name, plan, test] = [project.nameOf(source), toolchain.planOf(source), project.testPaths.of(source)];
  if (plan.mutants.length === 0) return { file: { source: name, mutants: 0, open: 0, opinions: [] } };
  if (!test) throw new FileProblem('NO_TEST_PATH', project.runner.noTestPath.reason, project.runner.noTestPath.next);
  const assessment = await assess(toolchain, source, test, project.files.read(test.path), signal);
  const judgements = new Judgements({ name, plan }, toolchain.sources.parsed(source), project.store);
  const open = assessment.missing
    .filter((id) => !judgements.of(id)?.opinion)
    .sort((a, b) => plan.mutants[a]!.start - plan.mutants[b]!.start);
  const opinions = assessment.missing.flatMap((id) => judgements.of(id)?.opinion ?? []);
  return {
    file: { source: name, mutants: plan.mutants.length, open: open.length, opinions },
    gap: { assessment, mutants: open },
  };
}

function pagesOf(gaps: Gap[]): Gap[][] {
  const pages: Gap[][] = [];
  for (const { assessment, mutants } of gaps) {
    const size = Math.ceil(mutants.length / Math.ceil(mutants.length / MUTANTS_PER_PAGE));
    for (let start = 0; start < mutants.length; start += size) {
      const [gap, last] = [{ assessment, mutants: mutants.slice(start, start + size) }, pages.at(-1)];
      const hasRoom =
        last &&
        last.length < FILES_PER_PAGE &&
        [...last, gap].flatMap((each) => each.mutants).length <= MUTANTS_PER_PAGE;
      if (hasRoom) last.push(gap);
      else pages.push([gap]);
    }
  }
  return pages;
}

async function briefOn({ assessment, mutants }: Gap, toolchain: Toolchain, signal: AbortSignal): Promise<string> {
  const { testPaths, files } = toolchain.project;
  const test = testPaths.of(assessment.facts.path)!;
  const { job } = await withinBoundary(toolchain, test, files.read(test.path), assessment, signal, settleSkeleton);
  const briefer = await Briefer.open(toolchain, job);
  const targets = briefer.targetsFor(mutants);
  const covered = new Set([...assessment.byHand.covered, ...assessment.byGenerated.covered]);
  const barred = mutants.length - aimsOf(targets).length;
  const parts = [
    ...(targets.length > 0
      ? [briefer.setting, briefer.codeFor({ targets, covered, numberOf: ({ id }) => id + 1 })]
      : []),
    ...(barred > 0
      ? [
          `No test would be accepted for ${count(barred, 'mutant')} of ${job.name}, which ${barred === 1 ? 'is' : 'are'} not shown. \`generate\` says why.`,
        ]
      : []),
  ];
  return briefer.scrub(parts.join('\n'));
}
