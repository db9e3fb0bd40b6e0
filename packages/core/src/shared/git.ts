import { execFile } from 'node:child_process';
import { posix } from 'node:path';
import { promisify } from 'node:util';
import { messageOf, TestwrightError } from './errors.ts';
import { relativePath, slash } from './paths.ts';

const MAX_OUTPUT_BYTES = 256 * 2 ** 20;

/** A git repository, which is only ever read. Paths in and out are absolute. */
export class Repository {
  readonly root: string;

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

  private constructor(root: string) {
    this.root = root;
  }

  /** What git prints. Prefer plumbing commands: `git diff` rewrites the index as it goes. */
  run(args: string[]): Promise<string> {
    return runGit(this.root, args);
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
    const base = await this.baseOf(ref);
    const [committed, status] = await Promise.all([
      this.run(['diff-tree', '-r', '-z', '--name-only', '--no-renames', base, 'HEAD']),
      this.run(['status', '--porcelain', '-z', '--no-renames', '--untracked-files=all']),
    ]);
    const names = [...committed.split('\0'), ...status.split('\0').map((entry) => entry.slice('XY '.length))];
    return [...new Set(names)]
      .filter(Boolean)
      .sort()
      .map((name) => posix.join(this.root, name));
  }

  /** The text of a file at a commit, or in the index when `commit` is empty. Undefined when it is not there. */
  async textAt(commit: string, path: string): Promise<string | undefined> {
    const blob = await this.#objectOf(`${commit}:./${relativePath(this.root, path)}`);
    return blob && this.run(['cat-file', 'blob', blob]);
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

async function runGit(cwd: string, args: string[]): Promise<string> {
  try {
    const { stdout } = await promisify(execFile)(
      'git',
      ['--no-optional-locks', '--literal-pathspecs', '-c', 'core.fsmonitor=false', ...args],
      // A git hook sets GIT_DIR, which would make `cwd` pass for the repository's root.
      { cwd, env: { ...process.env, GIT_DIR: undefined, LC_ALL: 'C' }, maxBuffer: MAX_OUTPUT_BYTES },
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
