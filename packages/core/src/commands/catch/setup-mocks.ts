import { ts } from 'ts-morph';
import type { Project } from '../../engine/project/project.ts';
import { parse, walk } from '../../shared/syntax/nodes.ts';

/** The files that the project's Vitest set-up files replace with `vi.mock`. */
export async function mockedBySetup({ host, files }: Project): Promise<Set<string>> {
  const resolved = host.projects.flatMap(({ config, vite }) =>
    config.setupFiles.flatMap((path) =>
      mockedIn(parse(path, files.read(path) ?? '')).map((specifier) =>
        vite.environments.ssr.pluginContainer.resolveId(specifier, path).catch(() => null),
      ),
    ),
  );
  return new Set((await Promise.all(resolved)).flatMap((each) => each?.id ?? []));
}

function mockedIn(file: ts.SourceFile): string[] {
  const specifiers: string[] = [];
  walk(file, (node) => {
    const [first] =
      ts.isCallExpression(node) && /^vi(test)?\.(mock|doMock)$/.test(node.expression.getText()) ? node.arguments : [];
    const named = first && ts.isCallExpression(first) ? first.arguments[0] : first;
    if (named && ts.isStringLiteralLike(named)) specifiers.push(named.text);
  });
  return specifiers;
}
