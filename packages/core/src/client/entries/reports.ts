// Reports as files, patches and annotations.
export { annotationsOf } from '../reports/annotations.ts';
export { detailOf, digestOfCatch, gapsOf, headlineOf, verdictOf } from '../reports/catch-digest.ts';
export { checkFailuresOf } from '../reports/check.ts';
export { placeOf, type Digest, type Section } from '../reports/digest.ts';
export { digestOfGeneration } from '../reports/generate-digest.ts';
export { checkPatchPath, savePatch } from '../reports/patch-file.ts';
export { checkReportPath, saveReports } from '../reports/save.ts';
export { digestOfScore } from '../reports/score-digest.ts';
export { CONFIDENCES } from '../../shared/reports/confidence.ts';
