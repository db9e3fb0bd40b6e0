/** The first sign of each directive that a runner or a bundler finds by searching a file's text, strings and all. */
const SIGNS = /@(?=(?:vitest|jest)-environment|module-tag|jsx[A-Z\s])|[#@](?=\s*source(?:Mapping)?URL=)/g;
/** This one is code outside a string, where no escape can stand for it. */
const SIGNS_IN_STRING = /(?<=import\.meta)\.(?=vitest)/g;

const escape = (sign: string): string => `\\u00${sign.charCodeAt(0).toString(16)}`;

/** Code whose strings, templates and patterns mean what they did, and in which no search finds a directive. */
export function withoutDirectives(code: string): string {
  return code.replace(SIGNS, escape);
}

/** The same for the code of one string. */
export function stringWithoutDirectives(code: string): string {
  return withoutDirectives(code).replace(SIGNS_IN_STRING, escape);
}

export function holdsDirective(text: string): boolean {
  return stringWithoutDirectives(text) !== text;
}
