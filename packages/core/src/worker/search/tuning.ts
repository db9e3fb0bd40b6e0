/**
 * The search's budgets, limits and odds. They count work, never time, so a seed gives the same tests on any machine.
 * A change to almost any of them changes the generated tests: compare mutation scores before and after.
 */

/** What work costs. One unit is about one run of a small program. Fuel counts calls and loop rounds. */
export const EFFORT = {
  /** This much fuel takes about as long as a small run. */
  fuelPerUnit: 150,
  /** So does building, passing and observing this many values. */
  valuesPerUnit: 40,
  /** Added to a run that uses timers, since the fake clock must be advanced and reset. */
  withTimers: 4,
  /** Evaluating one module again. */
  perModuleLoad: 7,
  /** Added to that, since a module loads more slowly the more mutants are compiled into it. */
  mutantsPerUnit: 150,
  /** Added to each round, so that one which runs nothing still brings the end nearer. */
  perRound: 0.5,
} as const;

/** The most effort that exploring one file may take. The `effort` setting scales it. */
export const BUDGET = {
  /** Even a file with few mutants needs runs to find valid inputs. */
  base: 2500,
  /** Mutants stand for the amount of behaviour to test. */
  perMutant: 360,
  /** The first programs count against the budget, but leave at least this share of it. */
  afterSeeds: 0.6,
  /** Mutants that act at load are searched afterwards, one at a time. Loads do not count against this. */
  perStaticMutant: 700,
  /** New programs for one of those. No trace guides them, so more seldom help. */
  triesPerStaticMutant: 60,
  /** Programs that look up the mutated entry of a table, which are tried first. */
  triesPerTableEntry: 30,
} as const;

/** The search stops early once it has gone this much effort without a new kill. */
export const PATIENCE = {
  /** While any mutant survives. */
  base: 1200,
  /** Survivors take turns as the target, so each adds to the wait. */
  perSurvivor: 180,
  /** A killed mutant that could have a more natural killer is worth less. Also the budget for one that acts at load. */
  perPoorKill: 50,
  /** Many survivors may be out of reach, so the wait is capped. The cap grows with the effort up to the last kill. */
  cap: 17_000,
  capPerEffort: 1,
  /** This share of the effort for programs that were due does not count as waiting, so that chance still gets its turn. */
  dueExemption: 0.5,
  /** Listing the survivors takes longer than a round. */
  roundsPerCheck: 32,
} as const;

/** The first programs, after the examples. */
export const SEEDS = {
  /** Random calls of each subject. They follow the typical ones, since a mutant's first killer tends to stay. */
  perSubject: 3,
} as const;

/** Finding each function's first test. Flaws and bonuses add up to a rating, and the lowest wins. */
export const MAIN_PATH = {
  /** Typical calls that are always tried, and the most that are tried while each has flaws. */
  minVariants: 3,
  maxVariants: 12,
  /** Methods tried before and after one that shows nothing by itself. */
  siblings: 10,
  /** The runner-up stands in if the gate turns the best down. */
  kept: 2,
  /** Rating every run of a subject that lacks a good one would slow the search. */
  runsPerRating: 4,
  polishTries: 80,
  /** Programs that differ from it in one value, at full effort and at least. */
  neighbours: 80,
  minNeighbours: 12,
  /** The first changes go this deep into the arguments, or the leaves of a large one would use up all the tries. */
  firstNeighbourDepth: 2,
  /** A failure is no main path, and finding nothing is a poor one. */
  failure: 12,
  blankResult: 5,
  unchangedResult: 1.5,
  oddInput: 3,
  emptyInput: 2,
  sharedRole: 1.5,
  untypicalInput: 0.3,
  /** A further call must do more than run other code, such as give a getter something to return. */
  perCall: 2,
  /** So twice as much code run is worth ten more values to read. */
  perCost: 0.15,
  perDoubledReach: 1.5,
  /** The project's own values are the most realistic. A typical call is not given up for a slight gain. */
  bonus: { example: 3, typical: 1.5, searched: 0 },
} as const;

/** Long runs of calls on one object. */
export const SEQUENCES = {
  /** The odds that a change to a program with an object is such a run. Each costs as much as several short programs. */
  odds: 0.1,
  steps: 14,
  calls: [2, 3, 4, 5, 6, 8, 10],
  /** How many methods are called, and how much the square of its required parameters adds to the odds of each. */
  methods: [1, 1, 2, 2, 3],
  perParameter: 1,
  /** Take a method that the parent calls, or that is aimed at. */
  knownMethod: 0.5,
  /** Keep only the making of the object. */
  restart: 0.3,
  keepLastCall: 0.5,
  /** Optional arguments mostly add noise. */
  requiredOnly: 0.75,
  wait: 0.2,
} as const;

/** When to run a mutant that a program infects. A miss is a run of the mutant that did not kill it. */
export const RETRY = {
  /** Past this many misses it is tried less and less, since it may be equivalent. */
  freeMisses: 10,
  /** Multiplies the free misses for a program that covers or observes something new. */
  whenNew: 8,
  /** Multiplies them when the trace cannot tell whether the mutant changes a value. */
  whenUncertain: 0.2,
  /** A slow miss counts once for each this much effort, and makes a further try less likely. */
  effortPerMiss: 4,
} as const;

/** Keeps a few slow or fatal functions from using up a file's budget. */
export const SLOW_SUBJECTS = {
  /** A run of up to this much effort is always made, and a dearer one in inverse proportion. */
  cheapEffort: 8,
  /** Discounts the effort of the subject that holds the targeted mutant, which has to be called. */
  targetExponent: 0.6,
  /** A function that has ended this many workers is not called again. */
  maxFatalRuns: 2,
} as const;

/** The programs kept as parents. Sizes count expression nodes. */
export const ARCHIVE = {
  /** Bounds memory. Past it, a new entry replaces a random one. */
  maxEntries: 600,
  /** Parents per branch, function, lookup and mutant: enough for variety, and few enough that each is used. */
  poolSize: 6,
  /** A larger program is kept and picked less often, against bloat. */
  modestSize: 30,
  /** The odds that a run with new coverage enters a full pool. */
  replaceWhenNew: 0.5,
  /** The odds for any other run. They are low, as most runs qualify, but keep the pools from going stale. */
  replaceForBranch: 0.01,
  replaceForMutant: 0.01,
  replaceForLookup: 0.005,
  replaceForFunction: 0.002,
  /** The odds of varying the program with the least branch distance. It may be a local optimum. */
  closestParent: 0.5,
  /** For coverage of other modules, which matters less. The oldest entry goes first. */
  maxNeighbourEntries: 300,
  /**
   * A sample of usable runs, to try on mutants that act at load, and the odds that an ordinary run enters it when
   * full.
   */
  sampleSize: 120,
  resample: 0.01,
} as const;

/** The odds by which the next program is chosen. The rest goes to a surviving mutant. */
export const TARGETING = {
  /** Follow up a branch or lookup that was just reached, where progress is likeliest, a few times on average. */
  frontier: 0.5,
  programsPerFrontierItem: 4,
  /** Change one value of a program with new coverage, in at most this many ways. */
  neighbour: 0.2,
  neighboursEach: 24,
  /** Shares of one draw: a branch that has not gone every way, then no target, for diversity. */
  openBranch: 0.2,
  openBranchOrUntargeted: 0.35,
  /** Include branches in functions with no survivor, which may guard the way to one. */
  distantBranches: 0.15,
  /** The target with the fewer turns of two goes next. A turn counts this much for one that is already killed. */
  killedTurns: 4,
  /** With no target: start afresh, or else vary a program that got further in another module. */
  untargetedFresh: 0.3,
  untargetedNeighbour: 0.35,
  /** Start afresh for a mutant. That suits one that needs only a simpler killer, and not one in a private function. */
  freshForKilled: 0.5,
  freshForOwned: 0.15,
  freshForUnowned: 0.06,
  /** For a mutant in a table, look up its entry. */
  tableEntry: 0.4,
  /** For a mutant of a regular expression, use a string on which the two disagree. */
  regexString: 0.6,
  /** Do not steer a parent that already infects the mutant: it lacks only propagation. */
  keepInfecting: 0.7,
  /** For a function that nothing has entered, walk up its callers, and vary a program that enters one. */
  callerHops: 4,
  callerParent: 0.7,
} as const;

/** The odds by which a parent is changed, in this order. The rest is random variation. */
export const OFFSPRING = {
  /** One input may reach a fault and another show it. Rare, since it grows programs. */
  crossover: 0.15,
  /** Move an input towards the other operand of a comparison, which pays most when a branch is the target. */
  steerAtBranch: 0.5,
  steerAnywhere: 0.15,
  /** Make a lookup succeed, mostly the first one after the mutant. */
  steerByLookup: 0.2,
  nextLookup: 0.6,
  /** Set a field that the function reads, mostly one that the targeted branch names. */
  setField: 0.4,
  fieldOfBranch: 0.6,
} as const;

/** The odds of each random change to a program. */
export const VARIATION = {
  /** How many changes make one child: mostly one, to stay near the parent. Some tries do not apply. */
  changes: [1, 1, 1, 2, 2, 3],
  maxTries: 10,
  /** Add, drop or repeat a call. That matters when a result has methods or timers are in use. */
  stepsWhenStateful: 0.4,
  steps: 0.06,
  /** Change a mock's reply, an environment variable or `Math.random`, if the run used one. */
  environment: 0.15,
  /** Give type parameters another kind of value. Rare, since it replaces most inputs. */
  typeArguments: 0.06,
  /** Make a small change to a value, which keeps what the parent achieved, and do not generate a new one. */
  adjust: 0.7,
  /** Copy another input of the same type, since chance seldom makes two equal. */
  copyValue: 0.25,
  copyNumber: 0.2,
  /** Put one text into another, or take a piece of it, as with a prefix, a separator or a search term. */
  relateText: 0.15,
  /** Cut a text in a list in two, since a reader of chunks must cope with any cut. */
  splitChunk: 0.2,
  /** Drop something optional, which reaches defaults and counters growth. */
  dropArgument: 0.4,
  dropField: 0.3,
  /** Of the missing fields, add one that the code names. */
  mentionedField: 0.8,
  /** Of the calls that may follow, read out an iterable or a body. */
  reading: 0.25,
  /** Put a new step last, where it is the one observed. */
  appendStep: 0.6,
} as const;

/** The odds by which a new value is built. */
export const VALUES = {
  /** Pass a wrong type, if the code has run-time guards. A guard needs only one test. */
  wrongType: 0.025,
  /** Go by a slot's validation rules, since one invalid field hides the rest, and then aim at one rule's bound. */
  byRules: 0.9,
  atBound: 0.15,
  /** Reuse an input of an earlier step, as a key that was stored and is now looked up. */
  earlierInput: 0.55,
  /** Reuse one of the values of this type that led to new coverage. */
  pooled: 0.2,
  poolSize: 24,
  /** Pass an argument that may be left out. Deep inside a value it mostly adds noise. */
  optionalArgument: 0.6,
  restArgument: 0.85,
  deepOptionalArgument: 0.1,
  /** Repeat the previous argument, for functions that compare or combine two values. */
  repeatStructure: 0.3,
  repeatScalar: 0.08,
  /** Get an object from the project's own factory. A literal does for data, but only imitates methods. */
  producerWithMethods: 0.8,
  producerForData: 0.15,
  /** Let an async callback take time, if the code may care. */
  slowReply: 0.25,
  /** In an untyped slot, use a built-in type that the code checks for by name. */
  namedBuiltin: 0.2,
  /** Fill every optional listener of an object, so that whatever the code reports is seen. */
  allListeners: 0.35,
  /** Mostly short, to be readable. Statistics and sorting need some longer lists of scalars. */
  scalarListLengths: [0, 1, 1, 2, 2, 2, 3, 3, 3, 3, 4, 4, 4, 5, 5, 6, 8, 12],
  objectListLengths: [0, 1, 1, 1, 2, 2, 3],
  /** Otherwise a list is as long as the last, since parallel lists often must agree. */
  newListLength: 0.35,
  /** Much numeric code expects sorted input. */
  sortedList: 0.3,
  /** In an untyped slot, even a kind of value that never worked is tried this often, since guards need it. */
  minKindOdds: 0.12,
} as const;

/** The odds of each source of a number or a string, tried in this order. */
export const SCALARS = {
  /** A natural number reads best, all the more if the name says what it means. */
  numberByName: 0.75,
  everydayNumber: 0.6,
  /** A constant of the file, or one next to it, is a likely boundary. */
  numberFromCode: 0.4,
  /** An everyday word seldom gets through code that parses its input. */
  stringByName: 0.65,
  everydayString: 0.2,
  /** A common boundary, but only one value. */
  emptyString: 0.07,
  /** A sample of a common format, weighted towards those that led to new coverage. */
  format: 0.25,
  formatWeightPerFind: 3,
  /** A format that the code is named after, or whose tokens it holds, starts with up to this weight. */
  formatWeightIfExpected: 25,
  /** A value that the project's tests or docs give the same name. */
  fromProject: 0.3,
  /**
   * Strings that the code is known to care about: matches of its patterns, those of earlier runs, and its constants.
   */
  fromPattern: 0.4,
  learned: 0.4,
  fromCode: 0.6,
  /** Past this many learned strings a new one replaces a random one, so that each is still picked. */
  maxLearned: 200,
} as const;

/** Bounds on a program, which keep its test readable and its generation finite. */
export const LIMITS = {
  /** About one line of a test. */
  textLength: 130,
  /** Enough to construct, prepare, act and observe. */
  steps: 8,
  /** Past the first depth little that is optional is built, and past the second nothing, so recursive types end. */
  leanDepth: 3,
  depth: 7,
  /** Types whose methods return each other branch without end, so one value may take only this many tries. */
  nodesPerValue: 250,
  /** A list is written out in full. */
  listItems: 40,
  /** A larger gap between two operands is unlikely to be about a list's length. */
  listGrowth: 24,
  /** Between these lengths a text or list is written with `repeat` or `fill`. A longer one takes too long to build. */
  writtenLength: 32,
  bulkLength: 200_000,
  /** The keys of a table that a lookup is steered to. Listing them all is slow. */
  tableKeys: 1000,
  /** How many one-character keys of a table are tried in one string, and so in one test. */
  charactersPerText: 20,
  /** Beyond a quantifier's minimum: enough to tell `?`, `+` and `*` apart. */
  extraRepeats: 2,
  /** A longer result is taken as a sign of a senseless input. */
  naturalListLength: 64,
} as const;

/** Bounds on running a program. */
export const RUN = {
  /** Nobody wants a test that takes more calls and loop rounds. */
  fuel: 60_000,
  /** For code that fuel does not meter, such as a regular expression. The worker is then replaced. */
  stuckMs: 2000,
  /** A worker whose heap has grown past this share of its limit takes no further job. */
  maxHeapShare: 0.5,
  /** A mutant that has run out of fuel this often gets far less from then on, since such runs cost the most. */
  endlessRuns: 2,
  /** A value with more unstable parts than this is not asserted at all. */
  maxMasks: 6,
  /** What depends on secure random numbers must come out the same this often. */
  randomTrials: 64,
  /** Timers fired while waiting for one promise. An interval would go on for ever. */
  timersPerStep: 12,
  /** An iterator that gives more is taken to be endless. */
  yields: 20,
  /** A callback that keeps setting itself off is stopped at the same point on every run, well before the stack ends. */
  reentries: 30,
  /** Per callback or console method. No test would assert more. */
  recordedCalls: 20,
  /** A longer list of a callback's calls is too brittle to assert. */
  assertedCalls: 8,
} as const;

/** When modules are loaded afresh. One load takes as long as many runs. */
export const RELOAD = {
  /** While module state seems harmless, this many times a reload's effort is spent on runs before the next. */
  workPerReload: 6,
  /** How many of the first and of the latest recordings are replayed to see whether changed state matters. */
  stateChecks: 4,
  /** Where state matters to less than this share of programs, this many run on one load. */
  tolerableMisleads: 0.15,
  staleRuns: 12,
  /** How often that share is checked while it is higher, and how far one check moves it. */
  loadsPerCheck: 3,
  weightOfCheck: 0.1,
  /** Past this effort for a load, mutated and second module sets share the modules whose state has proved harmless. */
  cheapEffort: 60,
  /** Bounds the memory for modules loaded with a mutant. The least recently used set goes first. */
  maxMutatedSets: 256,
} as const;

/** Choosing and shrinking tests. Costs are those of `costOf`: about one per value that a reader must take in. */
export const REFINE = {
  /** A statement is harder to follow than a value. */
  stepCost: 3,
  /** A test may cost this factor of its subject's simplest call, plus the allowance, before it is split. */
  costFactor: 1.5,
  costAllowance: 7,
  /** The same factor for a subject with a main path, where mostly what differs from that counts. */
  mainPathFactor: 0.4,
  /** The share of its cost that a value keeps if the main path has it too. */
  familiarShare: 0.15,
  /** Each thing in which a test differs from the main path, beyond the value itself. */
  departureCost: 2,
  /** A made-up text that keeps nothing of the main path's. */
  madeUpTextCost: 2.5,
  /** A text in which one of the main path's words is cut. */
  brokenWordCost: 1.5,
  /** Two roles with one value hide a mix-up of the two. */
  sharedRoleCost: 2,
  /** Any test, however close to the main path, is one more to read. */
  testCost: 4,
  /** A split must bring a test below this share of its cost, or it only makes more tests. */
  splitGain: 0.8,
  /** After type errors, multiplies the cost of a test with an empty list or object, their commonest cause. */
  emptyPenalty: 20,
  /** Shrinking one program ends at either. Only failures count, so a large program is never left half shrunk. */
  shrinkFailures: 260,
  shrinkEffort: 12_000,
  /** The words of a typical text at which an odd piece is tried. */
  insertionPoints: 5,
  /** Typical values drawn in place of a generated one. Most draws give the same few, and each is run only once. */
  typicalTries: 16,
  /** Objects made outright in place of a chain of calls. */
  plainTries: 3,
  /** A program that takes more is tried only on the mutants that quicker ones leave. */
  slowFuel: 2000,
  /** Bounds on an object's `toString`, whose text goes into a title. */
  labelFuel: 10_000,
  labelLength: 36,
  /** A longer condition makes a title hard to read. */
  conditionLength: 56,
} as const;

/** The search for differences between two versions, for `catch`. */
export const DIFFERENTIAL = {
  /** The search spends effort per mutant, so with more than this many it is scaled down. */
  fullEffortMutants: 12,
  /** Shares of the effort for the later phases: around the changed lines, and on inputs that infect their mutants. */
  aroundShare: 0.5,
  infectingShare: 0.4,
  /** The share of kills that counts as a thorough search. Some mutants are equivalent. */
  thoroughShare: 0.75,
  /** Killers passed on to the next phase, which runs them all first. */
  maxSeeds: 60,
  /** For a changed regular expression. It is not known which input reaches it. */
  triesPerPattern: 150,
  /** One fault shows through many calls, and a few explain it. */
  findingsPerCause: 3,
  /** Once every changed function has a catch, this many more programs may find a likelier or a simpler one. */
  runsAfterSuccess: 120,
  /** A difference must recur this often. A coin toss in each version does so about once in four billion tries. */
  repeats: 16,
  /** A place that proved unstable, or an earlier step's doing, this often is no longer checked. */
  maxFalseAlarms: 8,
  /** Differing parts kept of one value, since each is ranked and confirmed. */
  maxParts: 12,
  /** Old code that needed more was close to the limit itself, so new code that runs out proves nothing. */
  quickFuel: 1500,
} as const;
