import { join } from 'node:path';
import { manifestIn } from '../../shared/manifest.ts';
import { ancestorsOf } from '../../shared/paths.ts';

/** For packages whose newest release may need a newer Node than we do, or not fit what the project has. */
export type HelperVersions = Record<string, (installed: (name: string) => string) => string | undefined>;

const VERSIONS: HelperVersions = {
  // npm refuses 4 beside Node types that it does not list.
  vitest: (installed) => (/^(18|23)\./.test(installed('@types/node')) ? '3' : '4'),
  jsdom: () => '26',
  'jest-environment-jsdom': (installed) => installed('jest').split('.')[0],
};

/** What to give a package manager in order to add `name` to the project in `folder`. */
export function specOf(name: string, folder: string, frameworks: { helperVersions?: HelperVersions }[]): string {
  const choose = VERSIONS[name] ?? frameworks.map(({ helperVersions }) => helperVersions?.[name]).find(Boolean);
  const version = choose?.((other) => {
    const manifests = ancestorsOf(folder).map((each) => manifestIn(join(each, 'node_modules', other)));
    // It goes into a command line.
    return /^\d[\w.-]*/.exec(manifests.find((manifest) => manifest.version)?.version ?? '')?.[0] ?? '';
  });
  return version ? `${name}@${version}` : name;
}
