// The steps that set a project up.
export {
  configStep,
  describeManualStep,
  existingConfigOf,
  manifestOf,
  nxSteps,
  type InitStep,
  type Read,
  usesVitest,
  viteConfigsOf,
  vitePluginSteps,
} from '../init/steps.ts';
