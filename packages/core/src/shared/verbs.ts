/** Verbs whose object is what the function gives, and not what it is given. */
export const RESULT_VERBS = new Set(
  `build calculate choose collect compose compute create derive detect determine estimate extract fetch find
  generate get guess infer issue list load look lookup make obtain pick predict produce query read retrieve search
  select`.split(/\s+/),
);

/** Verbs that change something or tell somebody. A call of a dependency that is named so is an outcome. */
export const COMMAND_VERBS = new Set(
  `add append archive assign attach cancel charge clear close commit create decrement del delete destroy disable
  dispatch emit enable enqueue increment insert invalidate mark navigate notify patch persist post publish push
  put redirect refund register remove rename reset revoke save schedule send set store submit subscribe unlink
  unregister unsubscribe update upload upsert write`.split(/\s+/),
);

const OTHER_VERBS = new Set(
  `accept acquire activate adjust allocate allow announce apply approve ask assert attempt authenticate balance ban
  bind bisect bookmark broadcast buy call capture change check claim clamp clean clone coerce collapse combine compare
  compile complete compress concat configure confirm connect constrain consume convert copy count crop cycle
  deactivate debounce declare decline decode decompress decorate decrease decrypt deduct dedupe dehydrate deliver
  deny deploy describe destructure disconnect dismiss display distribute divide download draw drop dump edit embed
  encode encrypt enforce enrich ensure enter escape establish evaluate exchange exclude execute expand explain
  export extend favorite fill filter finish flatten flip flush follow force forget format forward freeze grant
  group handle hash hide highlight hydrate ignore import include increase init inject inspect install interpolate
  invert invite invoke join keep launch leave listen locate lock map mask measure merge migrate modify mount move
  multiply mute negate observe omit open override pad paginate parse partition pause pay perform place play poll
  pop populate prepare prepend print process promote propagate protect provide prune pull purge raise receive
  recover reduce refresh reject release reload remind render repair repeat replace reply require resend reserve
  resize resolve respond restore resume retry reverse revert rewrite rotate round run scale serve settle shift
  shorten show shrink shuffle sign skip sleep slice solve sort split stop strengthen strip substitute subtract
  suggest suspend swap switch sync take throttle toggle train transfer transform translate traverse trigger trim
  truncate try unescape unlock unshift unwrap upgrade validate visit vote wait walk warn watch withdraw wrap`.split(
    /\s+/,
  ),
);

export function isVerb(word: string): boolean {
  if (/^(un|re)[a-z]{3}/.test(word) && isVerb(word.slice(2))) return true;
  return (
    RESULT_VERBS.has(word) || COMMAND_VERBS.has(word) || OTHER_VERBS.has(word) || /.{3}(ify|[^s]ize|lise)$/.test(word)
  );
}

/** The words of a name in lower case, but for abbreviations: `parseHTTPDate` has parse, HTTP and date. */
export function splitName(name: string): string[] {
  const words =
    name.match(/OAuth\d*|\p{Lu}{2,}(?:v\d+|s|\d*)(?!\p{Ll})|\p{Lu}?[\p{Ll}\p{Lo}]+\d*|\p{Lu}\d*|\d+/gu) ?? [];
  const isConstant = name === name.toUpperCase();
  return words.map((word) => (!isConstant && /^\p{Lu}{2}/u.test(word) ? word : word.toLowerCase()));
}
