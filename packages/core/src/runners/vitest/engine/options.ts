import type { TestProject } from 'vitest/node';
import { manifestIn } from '../../../shared/manifest.ts';
import { installedVitest } from '../../../shared/vitest-package.ts';
import { wordsOf } from '../../engine/script.ts';

/** The Vitest options that a test file must answer in its own text. */
export interface TestFileOptions {
  version: string | undefined;
  /** What a test file inherits from the one before it. Sharing modules implies sharing the process. */
  shares: 'nothing' | 'process' | 'modules';
  isConcurrent: boolean;
  fakeTimers: { toFake?: string[]; toNotFake?: string[]; shouldAdvanceTime?: boolean };
}

/** A `test` block of any version. */
export interface AnyConfig {
  isolate?: boolean;
  poolOptions?: Record<string, { isolate?: boolean; singleFork?: boolean; singleThread?: boolean } | undefined>;
  pool?: string;
  sequence?: { concurrent?: boolean };
  fakeTimers?: TestFileOptions['fakeTimers'];
}

export function runOptionsOf({ config, vitest }: TestProject): TestFileOptions {
  const { scripts } = manifestIn(vitest.config.root);
  const version = installedVitest(config.root)?.version;
  return { version, ...optionsFrom(config, vitest.config, Object.values(scripts ?? {})) };
}

/** Tests must hold however any script runs them. Before version 4, the root's pool served every project. */
export function optionsFrom(own: AnyConfig, root: AnyConfig, scripts: string[]): Omit<TestFileOptions, 'version'> {
  const flags = scripts
    .flatMap((script) => script.split(/&&|\|\||;/))
    .map((command) => wordsOf(command, /\bvitest\b/).join(' '))
    .join(' ');
  const isOn = (name: string): boolean => new RegExp(`--${name}(?![\\w.-]|[= ]false)`).test(flags);
  const isOff = (name: string): boolean => new RegExp(`--no-${name}\\b|--${name}[= ]false`).test(flags);
  const configs = [own, root];
  const pools = configs.flatMap(({ poolOptions }) => Object.values(poolOptions ?? {}));
  const sharesModules =
    [...configs, ...pools].some((each) => each?.isolate === false) || isOff('(poolOptions\\.\\w+\\.)?isolate');
  const sharesProcess =
    pools.some((pool) => pool?.singleFork || pool?.singleThread) ||
    configs.some(({ pool }) => pool?.startsWith('vm')) ||
    isOn('poolOptions\\.\\w+\\.single(Fork|Thread)') ||
    isOn('pool[= ]vm\\w+');
  return {
    shares: sharesModules ? 'modules' : sharesProcess ? 'process' : 'nothing',
    isConcurrent: configs.some(({ sequence }) => sequence?.concurrent) || isOn('sequence\\.concurrent'),
    fakeTimers: own.fakeTimers ?? {},
  };
}
