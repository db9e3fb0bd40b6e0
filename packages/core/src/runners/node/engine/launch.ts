import { fileURLToPath } from 'node:url';
import { ts } from 'ts-morph';
import type { VerifyRequest } from '../../../engine/seams/test-runner.ts';
import { bundledFile } from '../../../shared/package.ts';
import { isJavaScript, slash } from '../../../shared/paths.ts';
import { isEsModule } from '../../engine/module-format.ts';
import type { Launch } from '../../engine/run-confined.ts';
import type { NodeConfig } from './config.ts';

/** A loader such as tsx starts processes, so it cannot run confined. TypeScript is compiled here instead. */
export async function launchNode(
  config: NodeConfig,
  { testFile, text, project, read, compilerOptionsOf }: VerifyRequest,
): Promise<Launch> {
  const { pluginContainer } = project.vite.environments.ssr;
  const entries = [...config.setupFiles.map(slash), testFile];
  const texts: Record<string, string> = {};
  const resolutions: Record<string, Record<string, string>> = {};
  const paths = new Set(entries);
  for (const path of paths) {
    const code = path === testFile ? text : (read(path) ?? '');
    for (const { fileName: specifier } of ts.preProcessFile(code, true, true).importedFiles) {
      const id = (await pluginContainer.resolveId(specifier, path).catch(() => null))?.id ?? '';
      if (!/\.[cm]?[jt]sx?$/.test(id) || id.includes('/node_modules/')) continue;
      paths.add(id);
      if (config.hasLoader) (resolutions[path] ??= {})[specifier] = id;
    }
    if (isJavaScript(path)) continue;
    const compilerOptions = {
      ...compilerOptionsOf(path),
      module: isEsModule(path) ? ts.ModuleKind.ESNext : ts.ModuleKind.CommonJS,
      esModuleInterop: true,
      rewriteRelativeImportExtensions: false,
    };
    texts[path] = ts.transpileModule(code, { fileName: path, compilerOptions }).outputText;
  }
  texts[testFile] ??= text;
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
