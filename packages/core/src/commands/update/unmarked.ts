// Files from 0.1.0 have no marks, so a test that looks generated may be the user's. Git must be able to give it back.
import { digestOf } from '../../engine/emit/digest.ts';
import { commentTextsIn, flatten, partsOf, type FilePart } from '../../engine/emit/ownership.ts';
import { TestwrightError } from '../../shared/errors.ts';
import { Repository } from '../../shared/git.ts';
import { parse } from '../../shared/syntax/nodes.ts';

export interface Custody {
  /** Git has some version of the file, so what that lacks was written since. */
  isTracked: boolean;
  /** It is marked as generated, or else committed or staged as it stands. */
  isOurs(part: FilePart): boolean;
}

/** `path` is where git knows the file, and `parts` are what it holds now. */
export async function custodyOf(root: string, path: string, parts: FilePart[]): Promise<Custody> {
  const versions = parts.some(({ author }) => author === 'presumed') ? await versionsOf(root, path) : [];
  const keyOf = ({ statement, titles }: FilePart): string =>
    digestOf(statement, [...titles, ...commentTextsIn(statement)]);
  const held = new Set(versions.flatMap((text) => flatten(partsOf(parse(path, text))).map(keyOf)));
  return { isTracked: versions.length > 0, isOurs: (part) => part.author !== 'presumed' || held.has(keyOf(part)) };
}

async function versionsOf(root: string, path: string): Promise<string[]> {
  try {
    const repository = await Repository.open(root);
    const texts = await Promise.all(['HEAD', ''].map((commit) => repository.textAt(commit, path)));
    return texts.filter((text) => text !== undefined);
  } catch (error) {
    if (error instanceof TestwrightError && error.code === 'GIT_UNUSABLE') return [];
    throw error;
  }
}
