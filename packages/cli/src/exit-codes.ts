export const EXIT = { done: 0, findings: 1, unusable: 2 } as const;
