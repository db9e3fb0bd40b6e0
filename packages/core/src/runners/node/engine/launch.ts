import { fileURLToPath } from 'node:url';
import { ts } from 'ts-morph';
import type { TestFile } from '../../../engine/project/discover.ts';
import type { Toolchain } from '../../../engine/toolchain.ts';
import { bundledFile } from '../../../shared/package.ts';
import { isJavaScript, slash } from '../../../shared/paths.ts';
import { isEsModule } from '../../engine/choose-dialect.ts';
import type { Launch } from '../../engine/launch.ts';
import type { NodeRunner } from '../../engine/runner.ts';

/** A loader such as tsx starts processes, so it cannot run confined. TypeScript is compiled here instead. */
export async function launchNode(
  { project, compiler }: Toolchain,
  runner: NodeRunner,
  test: TestFile,
  text: string,
): Promise<Launch> {
  const { pluginContainer } = test.project.vite.environments.ssr;
  const entries = [...runner.setupFiles.map(slash), test.path];
  const texts: Record<string, string> = {};
  const resolutions: Record<string, Record<string, string>> = {};
  const paths = new Set(entries);
  for (const path of paths) {
    const code = path === test.path ? text : (project.files.read(path) ?? '');
    for (const { fileName: specifier } of ts.preProcessFile(code, true, true).importedFiles) {
      const id = (await pluginContainer.resolveId(specifier, path).catch(() => null))?.id ?? '';
      if (!/\.[cm]?[jt]sx?$/.test(id) || id.includes('/node_modules/')) continue;
      paths.add(id);
      if (runner.hasLoader) (resolutions[path] ??= {})[specifier] = id;
    }
    if (isJavaScript(path)) continue;
    const compilerOptions = {
      ...compiler.optionsOf(project.tsconfigs.ownerOf(path)?.path),
      module: isEsModule(path) ? ts.ModuleKind.ESNext : ts.ModuleKind.CommonJS,
      esModuleInterop: true,
      rewriteRelativeImportExtensions: false,
    };
    texts[path] = ts.transpileModule(code, { fileName: path, compilerOptions }).outputText;
  }
  texts[test.path] ??= text;
  return {
    // Node runs module hooks on a thread. The guards still refuse threads to the tests.
    args: [
      '--allow-worker',
      `--test-reporter=${bundledFile('node-reporter').href}`,
      fileURLToPath(bundledFile('node-proof')),
    ],
    setup: { texts, resolutions, entries, esModules: Object.keys(texts).filter(isEsModule) },
  };
}
