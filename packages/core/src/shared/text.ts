export function oneLine(text: string): string {
  return text.replace(/\s*[\n\r\u2028\u2029]\s*/g, ' ');
}

/** Text from the user's code, made safe for a terminal: one line, and no control characters. */
export function plain(text: string): string {
  return oneLine(text).replace(/\p{Cc}/gu, '?');
}

export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? '' : 's'}`;
}

/** Rounded down, so that 100% means all. */
export function percent(part: number, whole: number): string {
  return whole === 0 ? 'n/a' : `${Math.floor((1000 * part) / whole) / 10}%`;
}
