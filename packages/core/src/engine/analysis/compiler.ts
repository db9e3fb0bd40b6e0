import { createRequire } from 'node:module';
import { posix } from 'node:path';
import { Project, ts } from 'ts-morph';
import { formatOf } from '../../shared/component-files.ts';
import { createSourceFile } from '../../shared/syntax/components.ts';
import type { Files } from '../../shared/files.ts';
import { parseShallow } from '../../shared/syntax/depth.ts';

const MATCHERS_IMPORT = /^import ['"]([^'".][^'"]*?(?:-dom|-extended|extend-expect|matchers)[^'"]*)['"]/gm;
const LIB_FOLDER = '/node_modules/typescript/lib';

/** Declarations of the standard library and of packages, which the projects of one workspace mostly share. */
const parsedLibraries = new Map<string, { text: string; file: ts.SourceFile }>();

/** Hosts TypeScript programs for one project. Parsed files are shared between them, and kept until their text changes. */
export class Compiler {
  readonly #root: string;
  readonly #files: Pick<Files, 'read'>;
  readonly #bundled = new Project({ skipLoadingLibFiles: false }).getModuleResolutionHost();
  readonly #parsed = new Map<string, { text: string; file: ts.SourceFile }>();
  readonly #configs = new Map<string | undefined, CompilerConfig>();
  readonly #isBeforeSix: boolean;

  constructor(root: string, files: Pick<Files, 'read'>) {
    this.#root = root;
    this.#files = files;
    this.#isBeforeSix = installedMajor(root) < 6;
  }

  /** Call when files came or went, since that changes what imports resolve to. */
  forgetResolutions(): void {
    this.#configs.clear();
  }

  optionsOf(tsconfig: string | undefined): ts.CompilerOptions {
    return this.#configOf(tsconfig).options;
  }

  /** A program of `roots` and the tsconfig's ambient declarations, with `overlay` in place of what is on disk. */
  program(tsconfig: string | undefined, roots: string[], overlay: ReadonlyMap<string, string> = new Map()): ts.Program {
    const { options, ambient, resolutions } = this.#configOf(tsconfig);
    const read = (path: string): string | undefined =>
      overlay.get(path) ?? (path.startsWith(LIB_FOLDER) ? this.#bundled.readFile(path) : this.#files.read(path));
    const host: ts.CompilerHost = {
      getSourceFile: (path, target) => this.#parse(path, read(path), target, options),
      getDefaultLibLocation: () => LIB_FOLDER,
      getDefaultLibFileName: () => posix.join(LIB_FOLDER, ts.getDefaultLibFileName(options)),
      getCurrentDirectory: () => this.#root,
      getCanonicalFileName: (path) => path,
      getNewLine: () => '\n',
      useCaseSensitiveFileNames: () => true,
      getModuleResolutionCache: () => resolutions,
      fileExists: (path) => overlay.has(path) || ts.sys.fileExists(path),
      readFile: ts.sys.readFile,
      directoryExists: ts.sys.directoryExists,
      getDirectories: ts.sys.getDirectories,
      realpath: ts.sys.realpath,
      writeFile: () => {},
      jsDocParsingMode: ts.JSDocParsingMode.ParseForTypeInfo,
      resolveModuleNameLiterals: (literals, from, redirect, settings, file) =>
        literals.map((literal) =>
          resolveModuleName(
            literal.text,
            from,
            settings,
            host,
            resolutions,
            redirect,
            ts.getModeForUsageLocation(file, literal, settings),
          ),
        ),
    };
    return ts.createProgram({ rootNames: [...new Set([...ambient, ...roots])], options, host });
  }

  #parse(
    path: string,
    text: string | undefined,
    target: ts.ScriptTarget | ts.CreateSourceFileOptions,
    options: ts.CompilerOptions,
  ): ts.SourceFile | undefined {
    if (text === undefined) return undefined;
    const isLibrary = path.includes('/node_modules/');
    const parsed = isLibrary ? parsedLibraries : this.#parsed;
    const owner = isLibrary
      ? [options.target, options.module, options.moduleResolution, options.strict]
      : options.configFilePath;
    const key = `${String(owner)}\0${path}`;
    if (parsed.get(key)?.text !== text) {
      // Doc comments are a third of the standard library's text, and only the project's own are read.
      const jsDocParsingMode = isLibrary ? ts.JSDocParsingMode.ParseForTypeInfo : ts.JSDocParsingMode.ParseAll;
      const settings = typeof target === 'object' ? target : { languageVersion: target };
      const parse = (each: string): ts.SourceFile =>
        createSourceFile(path, each, { ...settings, jsDocParsingMode }, !isLibrary);
      parsed.set(key, { text, file: isLibrary ? parse(text) : parseShallow(text, parse) });
    }
    return parsed.get(key)!.file;
  }

  #configOf(tsconfig: string | undefined): CompilerConfig {
    let config = this.#configs.get(tsconfig);
    if (config) return config;
    const parsed =
      tsconfig === undefined
        ? undefined
        : ts.getParsedCommandLineOfConfigFile(
            tsconfig,
            {},
            { ...ts.sys, onUnRecoverableConfigFileDiagnostic: () => {} },
          );
    const given = parsed?.options ?? {
      strict: true,
      module: ts.ModuleKind.Preserve,
      target: ts.ScriptTarget.ESNext,
      jsx: ts.JsxEmit.Preserve,
      types: ['*'],
      // Node's own type stripping needs them, and no tsconfig says otherwise.
      allowImportingTsExtensions: true,
    };
    // A newer compiler's `lib` or `target` is dropped while parsing, which would leave every built-in untyped.
    const isTooNew = parsed?.errors.some(({ messageText }) =>
      /'--(lib|target)'/.test(ts.flattenDiagnosticMessageText(messageText, ' ')),
    );
    const options: ts.CompilerOptions = {
      ...(this.#isBeforeSix && { strict: false, types: ['*'] }),
      ...given,
      ...(isTooNew && { target: ts.ScriptTarget.ESNext, lib: ['lib.esnext.full.d.ts'] }),
      allowJs: true,
      allowNonTsExtensions: true,
      noEmit: true,
      skipLibCheck: true,
      composite: false,
      declaration: false,
      isolatedDeclarations: false,
      noCheck: false,
      libReplacement: false,
      // Otherwise a union's order depends on which file was analysed first.
      stableTypeOrdering: true,
    };
    const ambient = (parsed?.fileNames ?? []).filter((path) => {
      const text = this.#files.read(path) ?? '';
      return (
        /\bdeclare (global|module)\b|<reference /.test(text) ||
        (/\.d\.[cm]?ts$/.test(path) && !/^(import|export)\b/m.test(text))
      );
    });
    // A set-up file imports matchers for every test. Only their types are needed, and not all else that it loads.
    for (const path of parsed?.fileNames ?? [])
      for (const [, specifier] of (this.#files.read(path) ?? '').matchAll(MATCHERS_IMPORT)) {
        const { resolvedModule } = ts.resolveModuleName(specifier!, path, options, ts.sys);
        if (resolvedModule) ambient.push(resolvedModule.resolvedFileName);
      }
    config = { options, ambient, resolutions: ts.createModuleResolutionCache(this.#root, (path) => path, options) };
    this.#configs.set(tsconfig, config);
    return config;
  }
}

/** For `./Card.vue` the compiler looks for `Card.d.vue.ts`, and is given the project's component itself. */
const resolveModuleName: typeof ts.resolveModuleName = (name, from, options, host, ...rest) => {
  if (!formatOf(name)) return ts.resolveModuleName(name, from, options, host, ...rest);
  const componentAt = (path: string): string =>
    path.includes('/node_modules/') ? path : path.replace(/\.d(\.\w+)\.ts$/, '$1');
  const fileExists = (path: string): boolean => host.fileExists(componentAt(path));
  const found = ts.resolveModuleName(name, from, options, { ...host, fileExists }, ...rest);
  const { resolvedFileName = '' } = found.resolvedModule ?? {};
  if (componentAt(resolvedFileName) === resolvedFileName) return found;
  return { resolvedModule: { resolvedFileName: componentAt(resolvedFileName), extension: ts.Extension.Ts } };
};

interface CompilerConfig {
  options: ts.CompilerOptions;
  /** Files that declare globals, which any other file may rely on without importing them. */
  ambient: string[];
  resolutions: ts.ModuleResolutionCache;
}

function installedMajor(root: string): number {
  try {
    return Number.parseInt((createRequire(`${root}/`)('typescript/package.json') as { version: string }).version);
  } catch {
    return Number.parseInt(ts.version);
  }
}
