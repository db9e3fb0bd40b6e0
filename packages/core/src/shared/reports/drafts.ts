/** How the drafts of one function changed, by test name. With no names, only their order did. */
export interface DraftChange {
  testFile: string;
  subject: string;
  /** Why, as a clause. */
  reason: string;
  added: string[];
  rerecorded: string[];
  removed: string[];
}
