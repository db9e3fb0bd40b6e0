// For the CLI, the plugin and Nx: the engine's handle and small helpers. It loads in every build, so it stays light.
export { Engine, type Listening } from '../engine-handle.ts';
export { generateOn } from '../generate-on.ts';
export { PATCH_FOLDER } from '../init/names.ts';
export { chooseModel, listModels, thisMachine, type ListedModel } from '../model/catalogue.ts';
export { presets } from '../model/presets.ts';
export { groupIgnoredTests, groupProblems, groupSkippedFunctions, listOf, nameOfTest } from '../reports/causes.ts';
export { describeBug, describeProblem, describeUnsupported, summaryOf } from '../reports/generate-wording.ts';
export { TestwrightError, messageOf } from '../../shared/errors.ts';
export { INNER_RUN_VARIABLE } from '../../shared/messages.ts';
export {
  JEST_CONFIGS,
  VITE_CONFIGS,
  ancestorsOf,
  isWithin,
  projectRootOf,
  realPath,
  relativePath,
  slash,
  workspaceRootOf,
} from '../../shared/paths.ts';
export type { DraftChange } from '../../shared/reports/drafts.ts';
export { MUTANT_LEGEND } from '../../shared/reports/legend.ts';
export type { GenerateRequest, Shard } from '../../shared/requests.ts';
export { parseShard } from '../../shared/shards.ts';
export { Store } from '../../shared/store.ts';
export { count, oneLine, percent, plain } from '../../shared/text.ts';
export type { Resource, TurnKeeper } from '../../shared/turns.ts';
export {
  CODE_FILE,
  CONFIG_FILE,
  OUTPUT_FOLDERS,
  OWN_CONFIG_FILE,
  configFilesAround,
  digestOf,
  variablesNamedIn,
} from '../../shared/up-to-date/project-files.ts';
