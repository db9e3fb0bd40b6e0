/** The old version of a module is served beside the current one, under a name of its own, so both can be loaded at once. */

const MARK = '.testwright-former';

export function formerPath(path: string): string {
  return path.replace(/(\.[^./]+)?$/, `${MARK}$1`);
}

export function isFormer(path: string): boolean {
  return path.includes(MARK);
}

/** `text` with every former module under its real name. */
export function unmarked(text: string): string {
  return text.replaceAll(MARK, '');
}
