// PLACEHOLDER
export const UPDATE_JOBS = {};
