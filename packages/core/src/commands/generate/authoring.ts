import type { Author } from '../../engine/authors/author.ts';
import { Ledger } from '../../engine/model/ledger.ts';
import { mostRelevant } from '../../engine/model/relevance.ts';
import { modelOf } from '../../engine/model/settings.ts';
import type { Project } from '../../engine/project/project.ts';
import { selectSources } from '../../engine/project/selection.ts';
import type { Context } from '../../engine/session.ts';
import { TestwrightError } from '../../shared/errors.ts';
import { hashOf } from '../../shared/files.ts';
import type { ResolvedModel } from '../../shared/model/resolve-model.ts';
import type { FileReport } from '../../shared/reports/generate.ts';
import type { ModelReport } from '../../shared/reports/model.ts';
import type { AuthoringRequest, GenerateRequest } from '../../shared/requests.ts';

/** Who writes the tests in one run. */
export interface Authoring {
  /** Part of each file's cache key. With none, the cache is neither read nor written. */
  fingerprint: string | undefined;
  /** Run the authors even on a file whose mutants are all caught. */
  isInsistent: boolean;
  /** Aiming at a mutant that proves to be caught already costs less than finding that out from slow tests. */
  isCheap: boolean;
  /** In the order in which they write. Loading them loads the compiler. */
  authors(): Promise<Author[]>;
  /** False if an author was cut short on this file, so that the next run must try it again. */
  isFinished(source: string): boolean;
  report(files?: FileReport[]): ModelReport | undefined;
}

export function authoringFor(context: Context, request: GenerateRequest): Authoring {
  const { project } = context;
  const { noModel, promptOnly = false } = request;
  const model = noModel ? undefined : modelOf(project);
  const scenarios = [...new Set(request.scenarios?.map((text) => text.replace(/\s+/g, ' ').trim()))];
  checkUsage({ noModel, promptOnly, scenarios }, model);
  if (!model && !promptOnly)
    return {
      fingerprint: '',
      isInsistent: false,
      isCheap: true,
      authors: () => embeddedAuthors(context),
      isFinished: () => true,
      report: () => undefined,
    };

  const ledger = new Ledger();
  const homes = new Map<string, string | undefined>(scenarios.map((text) => [text, undefined]));
  let authors: Promise<Author[]> | undefined;
  const loadAuthors = async (): Promise<Author[]> => {
    const sources = scenarios.length > 0 ? await selectSources(project, request) : [];
    for (const text of scenarios) homes.set(text, homeOf(text, sources, project));
    const { withModel } = await import('../../engine/authors/model/author.ts');
    return [
      await withModel(await embeddedAuthors(context), {
        context,
        model,
        ledger,
        homes,
        promptOnly,
        dryRun: Boolean(request.dryRun),
      }),
    ];
  };
  return {
    fingerprint: model && !promptOnly && scenarios.length === 0 ? fingerprintOf(model) : undefined,
    isInsistent: scenarios.length > 0,
    isCheap: false,
    authors: () => (authors ??= loadAuthors()),
    isFinished: (source) => ledger.isFinished(project.nameOf(source)),
    report: (files = []) => ({
      name: model?.name,
      ...ledger.report(files, homes, project.store),
      ...(!promptOnly && { prompts: undefined }),
    }),
  };
}

async function embeddedAuthors({ toolchain }: Context): Promise<Author[]> {
  return [
    (await import('../../engine/authors/search/author.ts')).searchAuthor,
    (await import('../../engine/authors/scenarios/author.ts')).scenarioAuthor((await toolchain()).frameworks),
  ];
}

function checkUsage({ noModel, promptOnly, scenarios = [] }: AuthoringRequest, model: ResolvedModel | undefined): void {
  const refuse = (message: string): never => {
    throw new TestwrightError('BAD_USAGE', message);
  };
  if (scenarios.includes('')) refuse('--scenario is empty. Describe a behaviour, as in "rejects an expired coupon".');
  if (noModel && (promptOnly || scenarios.length > 0))
    refuse(`${promptOnly ? '--prompt-only' : '--scenario'} is for a model, so it cannot go with --no-model.`);
  if (!model && !promptOnly && scenarios.length > 0)
    refuse('--scenario needs a model. Set one up with `testwright init`, or set model.baseUrl and model.name.');
}

/** The one file that a scenario is put to, so that its cost does not grow with the project. */
function homeOf(scenario: string, sources: string[], project: Project): string | undefined {
  const describe = (path: string): { name: string; text: string } => ({
    name: project.nameOf(path),
    text: project.files.read(path) ?? '',
  });
  const [home] = sources.length === 1 ? sources : mostRelevant(scenario, sources, describe);
  return home && project.nameOf(home);
}

/** Covers the settings that can change a reply. */
function fingerprintOf(model: ResolvedModel): string {
  return hashOf(JSON.stringify({ ...model, credential: 0, timeoutSeconds: 0, concurrency: 0, maxTokensPerRun: 0 }));
}
