// The steps that set a project up.
export { agentSteps } from '../init/agent-files.ts';
export {
  configStep,
  describeManualStep,
  existingConfigOf,
  manifestOf,
  nxSteps,
  readerOf,
  type InitStep,
  unsupportedNxOf,
  usesVitest,
  viteConfigsOf,
  vitePluginSteps,
} from '../init/steps.ts';
export { refusePlugNPlay } from '../../shared/plug-n-play.ts';
export { installationOf } from '../../engine/project/helper-packages.ts';
