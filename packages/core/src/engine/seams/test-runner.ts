import type { ts } from 'ts-morph';
import type { TestProject } from 'vitest/node';
import type { HostOverrides, VitestHost } from '../../host/engine/vitest-host.ts';
import type { Aliases } from '../../shared/aliases.ts';
import type { Settings } from '../../shared/config/schema.ts';
import type { Manifest } from '../../shared/manifest.ts';
import type { Problem } from '../../shared/reports/generate.ts';
import type { Dialect } from '../emit/dialect.ts';
import type { Secrets } from '../project/secrets.ts';

/** A test runner that tests can be written for. Every run loads all of these, so they import the rest lazily. */
export interface TestRunner {
  /** Its value of the `runner` setting. */
  name: string;
  /** Matches a script that runs it. */
  command: RegExp;
  /** Matches the text of a test that only it can run. */
  testMark: RegExp;
  detect(clues: RunnerClues): RunnerEvidence | undefined;
  /** Reads its config. `script` is the test script that runs it, or empty. */
  open(root: string, script: string, settings: Settings): Promise<ProjectRunner>;
}

/** From the strongest down: the project runs it, is set up for it, or would get it for want of another. */
export const EVIDENCE = ['used', 'set up', 'default'] as const;
export type RunnerEvidence = (typeof EVIDENCE)[number];

export interface RunnerClues {
  manifest: Manifest;
  settings: Partial<Settings>;
  /** One of the project's test scripts matches `command`. */
  isScripted: boolean;
  /** The project's root has one of these files. */
  hasFile(names: string[]): boolean;
  dependsOn(name: string): boolean;
}

/** A runner as one project has configured it. */
export interface ProjectRunner {
  /** Its name in messages. */
  title: string;
  /** What `--install` must add before the project can run it. */
  missingPackages?: string[];
  /** Files whose change calls for opening the project again, beyond those that the host loads. */
  configFiles: string[];
  /** Workers run its tests on a stand-in for its API. */
  isStoodInFor?: boolean;
  /** What lets the host load the project, in place of a Vitest config. */
  pipeline?: HostOverrides;
  testMatcher(project: TestProject): (path: string) => boolean;
  /** What to tell a user when `testMatcher` accepts no place for a file's tests. */
  noTestPath: { reason: string; next: string };
  /** The variables that it sets by itself, if they are not those of Vitest. */
  variables?: string[];
  /** The aliases that it also applies to `require()`. */
  requireAliases?: Aliases;
  /** It compiles imports to `require`, so a test can replace a package's member for all who import it. */
  hasLiveExports?: boolean;
  /** Its imports must name a TypeScript file by its real extension. */
  needsRealExtensions: boolean;
  /** By default a module mock reaches imports, and a test file can stand in Node's loader for `require()`. */
  moduleMocking?: ModuleMocking;
  /** An installed DOM environment that a test of `source` can ask for. */
  domFor(source: string): string | undefined;
  /** The packages that a test of `source` needs in order to have a DOM, installed or not. */
  domPackagesFor(source: string): string[];
  /** Why tests of a source could not be proven as this runner would run them, if that is so. */
  obstacleFor?(file: ObstacleRequest): Promise<Problem | undefined>;
  dialectFor(file: DialectRequest): Promise<Dialect>;
  /** The final run: what fails when the project's own runner, confined, runs a test file with this text. */
  verify(request: VerifyRequest): Promise<RunnerFault[]>;
  /** Ends whatever `verify` keeps running. */
  close?(): Promise<void>;
}

/** `registry`: a module mock serves `require()` too. `none`: nothing runs before a test file's imports. */
export type ModuleMocking = 'registry' | 'none';

export interface DialectRequest {
  testFile: string;
  project: TestProject;
  source: ts.SourceFile;
  /** Those under which the test file is type-checked. */
  compilerOptions: ts.CompilerOptions;
  /** The project's files that importing these loads, themselves included. */
  loadedBy(paths: string[]): Promise<{ path: string; text: string }[]>;
  /** The texts of the project's test files. */
  tests: string[];
  /** The text of this test file, if it exists. */
  existing: string | undefined;
}

export interface VerifyRequest {
  testFile: string;
  text: string;
  project: TestProject;
  host: VitestHost;
  settings: Settings;
  secrets: Secrets;
  /** It is another object once the project may have changed. */
  state: object;
  read(path: string): string | undefined;
  compilerOptionsOf(path: string): ts.CompilerOptions;
  signal: AbortSignal;
}

export interface ObstacleRequest
  extends
    Pick<VerifyRequest, 'testFile' | 'project' | 'host' | 'settings' | 'secrets'>,
    Pick<DialectRequest, 'loadedBy'> {
  source: string;
}

export interface RunnerFault {
  /** The test that failed. Without it, the whole file did. */
  titles?: string[];
  message: string;
}
