import { nameOf } from '../../engine/analysis/functions.ts';
import type { Author, Authored, FileJob } from '../../engine/authors/author.ts';
import { search } from '../../engine/authors/search/author.ts';
import type { Manner } from '../../engine/authors/search/manner.ts';
import { runnerOf } from '../../runners/engine/runner.ts';
import type { Subject } from '../../shared/facts.ts';
import type { Expr } from '../../shared/program.ts';
import { DRIVE_HOOK, type AppDraft } from '../script.ts';
import { installCommand, missingHelpers } from './helper-packages.ts';
import { wordComponent } from './render/component.ts';
import { wordHook } from './render/hook.ts';
import { wordRoute } from './render/route.ts';
import { Scene } from './render/scene.ts';

const WORDINGS = { component: wordComponent, hook: wordHook, router: wordRoute, app: wordRoute };
const NEEDS_REACT_IN_SCOPE = /\bReact\b.*(is not defined|UMD global|in scope)/;

/** The search for subjects that a test drives: React components and hooks, and Express routers and apps. */
export const appAuthor: Author = { write };

async function write(job: FileJob): Promise<Authored> {
  const { facts, skeleton } = job;
  const obstacles: Authored['obstacles'] = new Map();
  const ready: Subject[] = [];
  for (const subject of facts.subjects) {
    if (!subject.drive) continue;
    const missing = missingHelpers(
      subject.drive.kind,
      facts.path,
      skeleton.isTyped,
      runnerOf(skeleton.profile.project),
    );
    if (missing.length === 0) ready.push(subject);
    else
      obstacles.set(nameOf(subject), {
        reason: `Its tests need ${missing.join(', ')}, which the project lacks.`,
        next: `Run \`${await installCommand(missing, facts.path)}\`.`,
      });
  }

  const driven = {
    ...facts,
    subjects: ready.map(asCallable),
    examples: [],
    untyped: undefined,
    vocabulary: { ...facts.vocabulary, hasTypeGuards: false },
  };
  const claimed = new Set(job.earlier.flatMap(({ claims }) => claims));
  const alive = job.alive.filter((mutant) => !claimed.has(mutant));
  const authored = await search({ ...job, facts: driven, alive }, [], mannerFor(job));
  // A subject that never ran well lacks a provider or a router around it, which is no bug of its own.
  const isTested = (name: string): boolean => authored.candidates.some(({ titles }) => titles.join('.') === name);
  return {
    ...authored,
    suspectedBugs: authored.suspectedBugs.filter(({ subject }) => isTested(subject)),
    obstacles: new Map([...authored.obstacles, ...obstacles]),
  };
}

/** The subject as a function of a scenario, which the search can treat like any other. */
function asCallable(subject: Subject, index: number): Subject {
  const { signature, provider } = subject.drive!;
  const target: Expr = {
    kind: 'snippet',
    run: `(subject, provider) => (scenario) => globalThis.${DRIVE_HOOK}(${index}, subject, provider, scenario)`,
    print: '$0',
    items: [subject.target!, ...(provider ? [provider] : [])],
  };
  return { ...subject, use: 'call', target, signatures: [signature] };
}

function mannerFor({ skeleton, gate }: FileJob): Manner {
  // Under the classic JSX runtime the first round fails, and the next is written without JSX.
  const allowsJsx = (): boolean =>
    /\.[jt]sx$/.test(skeleton.testFile) &&
    ![...gate.rejections.values()].some(({ reason }) => NEEDS_REACT_IN_SCOPE.test(reason));
  return {
    takes: () => true,
    jobs: { explore: 'exploreApp', refine: 'refineApp' },
    word(draft, facts, body) {
      const drive = facts.subjects[draft.subject]!.drive!;
      return WORDINGS[drive.kind](new Scene(draft as AppDraft, facts, body, allowsJsx()));
    },
  };
}
