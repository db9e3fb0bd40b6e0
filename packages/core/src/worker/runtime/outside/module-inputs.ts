import type { ModuleInputs } from '../../../host/worker/evaluator.ts';
import { LOCATION, MACHINE } from '../../../shared/outside-inputs.ts';
import { urlOfCopy } from './package-copies.ts';
import { read } from './reader.ts';

export const MODULE_INPUTS: ModuleInputs = {
  locationOf: (file) => (file.includes('node_modules') ? file : read(LOCATION, file, () => ({ by: 'project', file }))),
  packageUrlOf: urlOfCopy,
  processExport: (name, usual) => (MACHINE[`process.${name}`]?.isProperty ? read(`process.${name}`, usual) : usual),
};
