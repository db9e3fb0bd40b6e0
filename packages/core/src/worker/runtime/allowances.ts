// What hand-written tests may do that generated ones may not.
import { setup } from '../../host/worker/setup.ts';
import { NewFiles } from './guards/new-files.ts';
import { withIdleThreads } from './idle-threads.ts';

export const newFiles: NewFiles = new NewFiles(setup.newFilesFolder);

export async function withAllowances<T>(work: () => Promise<T>): Promise<T> {
  newFiles.isAllowed = true;
  try {
    return await withIdleThreads(work);
  } finally {
    newFiles.clear();
    newFiles.isAllowed = false;
  }
}
