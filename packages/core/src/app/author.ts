import type { Author } from '../gate/author.ts';

// PLACEHOLDER
export const appAuthor: Author = {
  write: async () => ({ candidates: [], suspectedBugs: [], obstacles: new Map(), enteredFunctions: [] }),
};
