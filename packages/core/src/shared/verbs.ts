/** Verbs whose object is what the function gives, and not what it is given. */
export const RESULT_VERBS = new Set(
  `build calculate choose collect compose compute create derive detect determine estimate extract fetch find generate
  get guess infer issue list load look lookup make obtain pick predict produce query read retrieve search
  select`.split(/\s+/),
);

/** Verbs that change something or tell somebody. A call of a dependency that is named so is an outcome. */
export const COMMAND_VERBS = new Set(
  `add append archive assign attach cancel charge clear close commit create decrement del delete destroy disable
  dispatch emit enable enqueue increment insert invalidate mark navigate notify patch persist post publish push put
  redirect refund register remove rename reset revoke save schedule send set store submit subscribe unlink unregister unsubscribe
  update upload upsert write`.split(/\s+/),
);

const OTHER_VERBS = new Set(
  `accept activate adjust apply approve assert authenticate balance bind call capture change check clamp clean clone
  combine compare compile complete compress concat configure confirm connect constrain convert copy count cycle debounce
  decode decompress decrypt dedupe dehydrate describe disconnect divide download drop encode encrypt ensure escape
  evaluate exclude execute expand export extend fill filter finish flatten flush format group handle hash hide hydrate
  import include inject install interpolate invert invoke join lock map mask merge migrate mount move multiply negate omit
  open pad paginate parse partition pause place pop prepare prepend print process refresh reject release reload render
  repeat replace reserve resolve restore resume retry reverse rotate round run scale show shuffle sign skip slice sort
  split strip subtract swap sync throttle toggle transfer transform translate trim truncate unescape unlock unwrap
  validate visit wait watch withdraw wrap`.split(/\s+/),
);

export function isVerb(word: string): boolean {
  return (
    RESULT_VERBS.has(word) || COMMAND_VERBS.has(word) || OTHER_VERBS.has(word) || /.{3}(ify|[^s]ize|lise)$/.test(word)
  );
}

/** The words of a name in lower case, but for abbreviations: `parseHTTPDate` has parse, HTTP and date. */
export function splitName(name: string): string[] {
  const words = name.match(/\p{Lu}{2,}\d*(?!\p{Ll})|\p{Lu}?[\p{Ll}\p{Lo}]+\d*|\p{Lu}\d*|\d+/gu) ?? [];
  const isConstant = name === name.toUpperCase();
  return words.map((word) => (!isConstant && /^\p{Lu}{2}/u.test(word) ? word : word.toLowerCase()));
}
