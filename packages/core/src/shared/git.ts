import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { posix } from 'node:path';
import { promisify } from 'node:util';
import { messageOf, TestwrightError } from './errors.ts';
import { ancestorsOf, isWithin, relativePath, slash } from './paths.ts';

const MAX_OUTPUT_BYTES = 256 * 2 ** 20;

/** A git repository, which is only ever read. Paths in and out are absolute. */
export class Repository {
  readonly root: string;
  readonly #env: NodeJS.ProcessEnv | undefined;

  /** The repository around `folder`. */
  static async open(folder: string): Promise<Repository> {
    try {
      return new Repository(slash((await runGit(folder, ['rev-parse', '--show-toplevel'])).trimEnd()));
    } catch (error) {
      if (!messageOf(error).includes('not a git repository')) throw error;
      throw unusable(
        `${folder} is not in a git repository, so there is nothing to compare with. Run \`git init\` and commit.`,
      );
    }
  }

  private constructor(root: string, env?: NodeJS.ProcessEnv) {
    this.root = root;
    this.#env = env;
  }

  /** What git prints. Prefer plumbing commands: `git diff` rewrites the index as it goes. */
  run(args: string[]): Promise<string> {
    return runGit(this.root, args, this.#env);
  }

  /** The commit to compare with: `HEAD`, or the one at which `HEAD` left `ref`. */
  async baseOf(ref?: string): Promise<string> {
    const head = await this.#commitOf('HEAD');
    if (!head) throw unusable('The repository has no commits, so there is nothing to compare with. Commit first.');
    if (ref === undefined) return head;
    const commit = await this.#commitOf(ref);
    const base = commit && (await this.#answerTo(['merge-base', commit, head]));
    if (base) return base;
    if ((await this.#answerTo(['rev-parse', '--is-shallow-repository'])) === 'true')
      throw unusable(
        `This clone is shallow, and lacks the history that joins HEAD to "${ref}". Fetch that ref with \`git fetch --unshallow\`, or check out with \`fetch-depth: 0\`.`,
      );
    throw unusable(
      commit
        ? `"${ref}" and HEAD share no history. Name the branch that this one started from.`
        : `"${ref}" is not a branch, tag or commit of this repository. Check the spelling, or fetch it first.`,
    );
  }

  /** The files that were added, edited or deleted since `baseOf(ref)`, whether committed, staged or untracked. */
  async changedFiles(ref?: string): Promise<string[]> {
    return [...new Set(await this.#changedSince(await this.baseOf(ref)))].sort();
  }

  /** The text of a file at a commit, or in the index when `commit` is empty. Undefined when it is not there. */
  async textAt(commit: string, path: string): Promise<string | undefined> {
    const folder = ancestorsOf(posix.dirname(path)).findLast((each) => this.#isSubmodule(each));
    if (folder) {
      const [submodule, recorded] = await this.#submoduleAt(commit, folder);
      return recorded && submodule.textAt(recorded, path);
    }
    const blob = await this.#entryAt(commit, path);
    return blob && this.run(['cat-file', 'blob', blob]);
  }

  /** With no `base`, every file counts. Git lists a changed submodule as its folder, so that is asked in turn. */
  async #changedSince(base: string | undefined): Promise<string[]> {
    const [committed, status] = await Promise.all([
      this.run(base ? ['diff-tree', '-r', '-z', '--name-only', '--no-renames', base, 'HEAD'] : ['ls-files', '-z']),
      this.run(['status', '--porcelain', '-z', '--no-renames', '--untracked-files=all', '--ignore-submodules=none']),
    ]);
    const names = [...committed.split('\0'), ...status.split('\0').map((entry) => entry.slice('XY '.length))];
    const paths = [...new Set(names)].filter(Boolean).map((name) => posix.join(this.root, name.replace(/\/$/, '')));
    const expanded = paths.map(async (path) => {
      if (!this.#isSubmodule(path)) return [path];
      const [submodule, recorded] = await this.#submoduleAt(base ?? 'HEAD', path);
      return submodule.#changedSince(base && recorded);
    });
    return (await Promise.all(expanded)).flat();
  }

  #isSubmodule(folder: string): boolean {
    return folder !== this.root && isWithin(this.root, folder) && existsSync(posix.join(folder, '.git'));
  }

  /** The submodule, and the commit of it that `commit` records, if it has that one. */
  async #submoduleAt(commit: string, folder: string): Promise<[Repository, string | undefined]> {
    // In a git hook, these name the outer repository's.
    const submodule = new Repository(folder, { GIT_INDEX_FILE: undefined, GIT_WORK_TREE: undefined });
    const recorded = await this.#entryAt(commit, folder);
    return [submodule, recorded && (await submodule.#commitOf(recorded))];
  }

  #entryAt(commit: string, path: string): Promise<string | undefined> {
    return this.#objectOf(`${commit}:./${relativePath(this.root, path)}`);
  }

  #commitOf(ref: string): Promise<string | undefined> {
    return this.#objectOf(`${ref}^{commit}`);
  }

  #objectOf(name: string): Promise<string | undefined> {
    return this.#answerTo(['rev-parse', '--verify', '--quiet', '--end-of-options', name]);
  }

  /** For questions to which git says "none" by failing. */
  #answerTo(args: string[]): Promise<string | undefined> {
    return this.run(args).then(
      (output) => output.trim(),
      () => undefined,
    );
  }
}

async function runGit(cwd: string, args: string[], env?: NodeJS.ProcessEnv): Promise<string> {
  try {
    const { stdout } = await promisify(execFile)(
      'git',
      ['--no-optional-locks', '--literal-pathspecs', '-c', 'core.fsmonitor=false', ...args],
      // A git hook sets GIT_DIR, which would make `cwd` pass for the repository's root.
      { cwd, env: { ...process.env, GIT_DIR: undefined, LC_ALL: 'C', ...env }, maxBuffer: MAX_OUTPUT_BYTES },
    );
    return stdout;
  } catch (error) {
    const { code, stderr } = error as { code?: string; stderr?: string };
    throw unusable(
      code === 'ENOENT'
        ? 'git is not installed, or is not on the PATH. Install it to work on changes.'
        : `git ${args[0]} failed: ${stderr?.trim() || messageOf(error)}`,
    );
  }
}

function unusable(message: string): TestwrightError {
  return new TestwrightError('GIT_UNUSABLE', message);
}
