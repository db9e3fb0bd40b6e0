/** The globals that would make likely names. */
const BROWSER_GLOBALS = new Set(
  'alert close confirm document event focus history location open origin parent print prompt screen self top window'.split(
    ' ',
  ),
);
const NODE_GLOBALS = new Set(
  'console crypto exports fetch global module navigator performance process require escape unescape isNaN isFinite parseInt parseFloat setTimeout setInterval clearTimeout clearInterval structuredClone'.split(
    ' ',
  ),
);
const PREFIXES = ['other', 'third', 'fourth', 'fifth', 'sixth'];

/** The first of `hints` that hides nothing, or else the first with a word before it. */
export function freeVariableName(hints: string[], isTaken: (name: string) => boolean): string {
  const isGlobal = (name: string): boolean =>
    BROWSER_GLOBALS.has(name) || NODE_GLOBALS.has(name) || /^[A-Z]/.test(name);
  const isFree = (name: string): boolean => !isTaken(name) && !isGlobal(name);
  const [base = 'value'] = hints;
  const capitalised = base[0]!.toUpperCase() + base.slice(1);
  const prefixes = [...(isGlobal(base) ? ['given'] : []), ...PREFIXES];
  let name = [...hints, base, ...prefixes.map((prefix) => prefix + capitalised)].find(isFree);
  for (let prefix = 'next'; !name; prefix += 'Next') if (isFree(prefix + capitalised)) name = prefix + capitalised;
  return name;
}
