import type { Config } from 'testwright';

export default {
  // Modules of pure functions. Most others need a real project, which the end-to-end tests give them.
  include: ['packages/core/src/client/reports/check.ts', 'packages/core/src/client/init/templates.ts'],
} satisfies Config;
