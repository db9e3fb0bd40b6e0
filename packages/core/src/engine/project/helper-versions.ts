import { join } from 'node:path';
import { manifestIn } from '../../shared/manifest.ts';
import { ancestorsOf } from '../../shared/paths.ts';

/** For packages whose newest release may need a newer Node than we do, or not fit what the project has. */
const VERSIONS: Record<string, (installed: (name: string) => string) => string | undefined> = {
  // npm refuses 4 beside Node types that it does not list.
  vitest: (installed) => (/^(18|23)\./.test(installed('@types/node')) ? '3' : '4'),
  jsdom: () => '26',
  'jest-environment-jsdom': (installed) => installed('jest').split('.')[0],
  'react-dom': (installed) => installed('react'),
  '@testing-library/react': (installed) => (/^1[67]\./.test(installed('react')) ? '12' : undefined),
  '@testing-library/dom': (installed) => (/^1[67]\./.test(installed('react')) ? '8' : undefined),
};

/** What to give a package manager in order to add `name` to the project in `folder`. */
export function specOf(name: string, folder: string): string {
  const version = VERSIONS[name]?.((other) => {
    const manifests = ancestorsOf(folder).map((each) => manifestIn(join(each, 'node_modules', other)));
    // It goes into a command line.
    return /^\d[\w.-]*/.exec(manifests.find((manifest) => manifest.version)?.version ?? '')?.[0] ?? '';
  });
  return version ? `${name}@${version}` : name;
}
