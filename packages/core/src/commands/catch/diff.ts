import { posix } from 'node:path';
import pLimit from 'p-limit';
import type { Project } from '../../engine/project/project.ts';
import { COMPONENT_FILE } from '../../shared/component-files.ts';
import { TestwrightError } from '../../shared/errors.ts';
import { Repository } from '../../shared/git.ts';

const GIT_PROCESSES = 8;
const MAX_COMMIT_MESSAGES = 20;
/** What a module can import, and so what can change its behaviour. */
const IMPORTABLE = new RegExp(String.raw`\.([cm]?[jt]sx?|json)$|${COMPONENT_FILE.source}`);

/** One file of a change. A side is absent when the file is not there. */
export interface FileDiff {
  path: string;
  before?: string;
  after?: string;
  isBinary?: boolean;
}

export interface Diff {
  /** The files that modules can import. */
  files: FileDiff[];
  /** The rest, which are never read. */
  others: string[];
  /** For a staged change: the index's text of each file that the working tree has otherwise. */
  staged: Map<string, string>;
  commitMessages(): Promise<string>;
}

/** Reads a change from git, which is left as it is. `name` is `uncommitted`, `staged` or `branch:NAME`. */
export async function readDiff(project: Project, name: string): Promise<Diff> {
  const branch = /^branch:(.+)$/.exec(name)?.[1];
  if (!branch && name !== 'uncommitted' && name !== 'staged')
    throw new TestwrightError('BAD_USAGE', `"${name}" is not a diff. Give uncommitted, staged or branch:NAME.`);
  const repository = await Repository.open(project.root);
  const [base, touched] = await Promise.all([repository.baseOf(branch), repository.changedFiles(branch)]);
  const isStaged = name === 'staged';
  const own = touched.filter((path) => !path.includes('/node_modules/'));
  const listed = isStaged ? await stagedPaths(repository, base) : own;

  const staged: Diff['staged'] = new Map();
  const files = await pLimit(GIT_PROCESSES).map(
    own.filter((path) => IMPORTABLE.test(path)),
    async (path): Promise<FileDiff[]> => {
      const onDisk = project.files.read(path);
      const [before, after] = await Promise.all([
        repository.textAt(base, path),
        isStaged ? repository.textAt('', path) : onDisk,
      ]);
      if (after !== undefined && after !== onDisk) staged.set(path, after);
      if (normalised(before) === normalised(after)) return [];
      return [before?.includes('\0') || after?.includes('\0') ? { path, isBinary: true } : { path, before, after }];
    },
  );
  return {
    files: files.flat(),
    others: listed.filter((path) => !IMPORTABLE.test(path)),
    staged,
    commitMessages: () => repository.run(['log', `--max-count=${MAX_COMMIT_MESSAGES}`, '--format=%B', `${base}..HEAD`]),
  };
}

/** Git may store other line ends than it checks out. */
export function normalised(text: string | undefined): string | undefined {
  return text?.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n');
}

async function stagedPaths(repository: Repository, base: string): Promise<string[]> {
  const names = await repository.run(['diff-index', '--cached', '-z', '--name-only', '--no-renames', base]);
  return names.split('\0').flatMap((name) => (name ? [posix.join(repository.root, name)] : []));
}
