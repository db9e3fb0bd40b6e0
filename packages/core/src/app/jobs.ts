// PLACEHOLDER
export const APP_JOBS = {};
