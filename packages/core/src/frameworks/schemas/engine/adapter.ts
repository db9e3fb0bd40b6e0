import { splitting } from '../../../engine/analysis/split-subjects.ts';
import type { FrameworkAdapter } from '../../../engine/seams/framework.ts';
import { SCHEMAS } from '../scenario.ts';
import { subjectsIn } from './detect.ts';
import { schemaTest } from './schema-test.ts';

/** Validation schemas, which are given valid and invalid values. */
export const adapter: FrameworkAdapter = { name: SCHEMAS, ...splitting(subjectsIn), testFor: schemaTest };
