/** The parts of Next.js that work only inside its server or its compiler, and what tests put in their place. */

/** These read the request or the cache. */
export const NEXT_SERVER = /^next\/(headers|cache)$/;
export const NEXT_NAVIGATION = /^next\/(navigation|router|compat\/router)$/;

const FONT = "{ className: '', variable: '', style: {} }";

/** Messages come with the request, so a test shows their keys. */
const TRANSLATE = '() => { const t = (key$unknown) => key; return Object.assign(t, { rich: t, markup: t, raw: t }); }';
const TRANSLATIONS: Record<string, string> = {
  useTranslations: TRANSLATE,
  getTranslations: `async ${TRANSLATE}`,
  useLocale: "() => 'en'",
  getLocale: "async () => 'en'",
  setRequestLocale: '() => undefined',
};

/** The real ones end the caller by throwing these. */
export const INTERRUPTS: Record<string, string> = {
  redirect: 'NEXT_REDIRECT',
  permanentRedirect: 'NEXT_REDIRECT',
  notFound: 'NEXT_NOT_FOUND',
  forbidden: 'NEXT_FORBIDDEN',
  unauthorized: 'NEXT_UNAUTHORIZED',
};

/** These imports only make a build fail. */
export const MARKERS = /^(server|client)-only$/;

/** Code for an export whose calls no test needs to see. */
export function inertFor(specifier: string, exported: string): string | undefined {
  if (specifier.startsWith('next/font/')) return `() => (${FONT})`;
  if (specifier.startsWith('geist/font')) return FONT;
  if (/^(next|use)-intl(\/server)?$/.test(specifier)) return TRANSLATIONS[exported];
  return specifier === 'next/cache' && exported === 'unstable_cache' ? '(load$unknown) => load' : undefined;
}
