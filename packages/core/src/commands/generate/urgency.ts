const DECISION =
  /\b(if|case|catch|throw|for|while)\b|&&|\|\||\?\?|\s\?\s|\s[<>]=?\s|\.(filter|some|every|find|sort|reduce)\(/g;
const FUNCTION = /\breturn\b|=>/g;
const COMMENT = /\/\*[^]*?\*\/|^\s*\/\/.*/gm;
/** A file of this length costs as much as the steps that every file pays for. */
const USUAL_LENGTH = 4000;
const SHARE_IF_TESTED = 0.3;

export interface SourceTraits {
  text: string;
  importers: number;
  hasOwnTests: boolean;
}

/**
 * What tests of a source are worth for the time that they take. Logic counts, and more so where much depends on it and
 * nothing tests it. Length weighs twice, since a long file that is cut short yields nothing.
 */
export function urgencyOf({ text, importers, hasOwnTests }: SourceTraits): number {
  const code = text.replace(COMMENT, '');
  const logic = (code.match(DECISION)?.length ?? 0) + (code.match(FUNCTION)?.length ?? 0) / 4;
  const worth = logic * Math.log2(2 + importers) * (hasOwnTests ? SHARE_IF_TESTED : 1);
  return worth / (1 + code.length / USUAL_LENGTH) ** 2;
}
