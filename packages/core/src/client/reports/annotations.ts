import { join } from 'node:path';
import { relativePath, workspaceRootOf } from '../../shared/paths.ts';
import type { Digest } from './digest.ts';

/** GitHub shows no more than this many of each level for one step. */
const MAX_PER_LEVEL = 10;

/** The workflow commands that mark the findings on a pull request's lines. None outside GitHub Actions. */
export function annotationsOf({ root, sections }: Digest, env: NodeJS.ProcessEnv = process.env): string[] {
  if (env.GITHUB_ACTIONS !== 'true') return [];
  const repository = env.GITHUB_WORKSPACE ?? workspaceRootOf(root);
  return (['error', 'warning', 'notice'] as const).flatMap((level) =>
    sections
      .filter((section) => section.level === level)
      .flatMap(({ title, findings }) => findings.map((finding) => ({ title, ...finding })))
      .slice(0, MAX_PER_LEVEL)
      .map(({ title, file, line, column, message, detail = [] }) => {
        const properties = Object.entries({
          file: relativePath(repository, join(root, file)),
          line,
          col: column,
          title,
        })
          .filter(([, value]) => value !== undefined)
          .map(([name, value]) => `${name}=${String(value).replace(/[%\r\n:,]/g, encodeURIComponent)}`);
        const text = [message, ...detail].join('\n').replace(/[%\r\n]/g, encodeURIComponent);
        return `::${level} ${properties.join(',')}::${text}`;
      }),
  );
}
