// PLACEHOLDER
export const SCORE_JOBS = {};
