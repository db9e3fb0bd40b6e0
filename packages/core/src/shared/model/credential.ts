export type Credential =
  | { kind: 'none' }
  /** The key sits behind a function, so that printing or serialising the settings cannot show it. */
  | { kind: 'key'; source: string; reveal: () => string }
  | { kind: 'unset'; variable: string }
  | { kind: 'withheld'; source: string; setFor: string };

/** Shorter keys are placeholders such as "ollama", and replacing those would damage prompts and code. */
const SHORTEST_SECRET = 8;

export function redact(text: string, credential: Credential): string {
  if (credential.kind !== 'key') return text;
  const key = credential.reveal();
  return key.length < SHORTEST_SECRET ? text : text.replaceAll(key, '[redacted]');
}
