const OPENING = 'Testwright does not allow';

/** The message of the error that confined code gets in place of an effect. */
export function refusalOf(effect: string): string {
  return `${OPENING} ${effect} while it runs your code.`;
}

export function isRefusal(message: string): boolean {
  return message.includes(OPENING);
}
