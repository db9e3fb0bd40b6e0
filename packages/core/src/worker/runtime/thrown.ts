import { printSnapshot } from '../../shared/print/literals.ts';
import { isWhole, MAX_TEXT, type ErrorSnapshot } from '../../shared/snapshot.ts';
import { differenceFrom, type Snapshotter } from './snapshotter.ts';

const MAX_FIELD_LENGTH = 160;

/** What a test could assert about a thrown value, if anything. */
export function snapshotOfError(error: unknown, snapshotter: Snapshotter): ErrorSnapshot | undefined {
  if (typeof error === 'string') return { message: error.slice(0, MAX_TEXT), type: 'string' };
  const whole = snapshotter.capture(error);
  if (whole.kind !== 'object') return undefined;
  const { message, name } = error as Partial<Error>;
  const isError = error instanceof Error;
  const hasText = isError && typeof message === 'string';
  const keys = whole.keys.filter((key, at) => {
    const item = whole.items[at]!;
    const isStated = isError && (key === 'name' || key === 'cause' || (key === 'message' && hasText));
    const isUnset = /^(undefined|\{\})$/.test(printSnapshot(item));
    return (
      !isStated &&
      !isUnset &&
      item.kind !== 'function' &&
      isWhole(item) &&
      printSnapshot(item).length <= MAX_FIELD_LENGTH
    );
  });
  if (!isError && keys.length === 0) return undefined;
  const items = keys.map((key) => whole.items[whole.keys.indexOf(key)]!);
  return {
    message: hasText ? message.slice(0, MAX_TEXT) : '',
    type: whole.type ?? 'Object',
    ...(isError && typeof name === 'string' && name !== 'Error' && { name }),
    ...(!isError && { isObject: true }),
    ...(keys.length > 0 && { fields: { kind: 'object', keys, items, isPlain: false, isWhole: false } }),
  };
}

/** An assertion made from `expected` would hold for `error`. */
export function isSameError({ message, fields }: ErrorSnapshot, error: unknown): boolean {
  const text = typeof error === 'string' ? error : (error as Partial<Error> | undefined)?.message;
  const saysSame = message === '' || (typeof text === 'string' && text.includes(message));
  return saysSame && !(fields && differenceFrom(fields, error));
}
