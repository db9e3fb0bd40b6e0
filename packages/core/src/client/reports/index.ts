export { annotationsOf } from './annotations.ts';
export { placeOf, type Digest, type Finding, type MutatedFile, type Section, type ShownMutant } from './digest.ts';
export { digestOfGeneration } from './generate-digest.ts';
export { checkReportPath, saveReports } from './save.ts';
export { digestOfScore } from './score-digest.ts';
