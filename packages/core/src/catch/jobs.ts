// PLACEHOLDER
export const CATCH_JOBS = {};
