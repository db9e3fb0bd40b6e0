import type { Config } from 'testwright';

export default {
  // Modules of pure functions. Most others need a real project, which the end-to-end tests give them.
  include: ['packages/core/src/ci/check.ts', 'packages/core/src/init/templates.ts'],
} satisfies Config;
