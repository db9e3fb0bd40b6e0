import { ANY, THIS } from '../../../shared/facts.ts';
import { isVagueName } from '../../../shared/name-meanings.ts';
import {
  free,
  hasNode,
  isSameExpr,
  object,
  placesOf,
  replaced,
  replacedEverywhere,
  rootIndexOf,
  someNode,
  withoutItem,
  withoutStep,
  type Expr,
  type Place,
  type Program,
} from '../../../shared/program.ts';
import { countEmpties, countSharedRoles, isChained } from '../cost.ts';
import { isMockMember, type Departure } from '../departures.ts';
import { isCallOnResult, resultOf } from '../grade.ts';
import { Roles } from '../inputs/roles.ts';
import { isFree, isResizable } from '../inputs/vary.ts';
import { numbersFor, stringsFor } from '../samples/by-name.ts';
import { formattedLike } from '../samples/formats.ts';
import type { SearchSession } from '../session.ts';
import { REFINE } from '../tuning.ts';
import { Pricing } from './pricing.ts';
import { simplerNumbers, simplerTexts } from './simpler-values.ts';

/** The cheapest program found that `isAsGood` accepts. With a main path in `pricing`, that is the one nearest to it. */
export async function shrink(
  session: SearchSession,
  start: Program,
  isAsGood: (program: Program) => Promise<boolean>,
  pricing = new Pricing(session.facts),
): Promise<Program> {
  let program = start;
  let price = pricing.priceOf(start);
  let tries = 0;
  const limit = session.runner.effort + REFINE.shrinkEffort;
  const accepts = async (candidate: Program | undefined): Promise<boolean> => {
    if (!candidate || tries >= REFINE.shrinkFailures) return false;
    const offered = pricing.priceOf(candidate);
    if (offered >= price - 1e-6) return false;
    if (session.isCautious && countEmpties(candidate) > countEmpties(program)) return false;
    const isAccepted = await isAsGood(candidate);
    if (isAccepted) [program, price] = [candidate, offered];
    else tries = session.runner.effort > limit ? REFINE.shrinkFailures : tries + 1;
    return isAccepted;
  };
  const acceptsAny = async (candidates: Iterable<Program | undefined>): Promise<boolean> => {
    for (const candidate of candidates) if (await accepts(candidate)) return true;
    return false;
  };

  await acceptsAny(await withResultsWrittenOut(session, program));
  for (let before: Program | undefined; before !== program && tries < REFINE.shrinkFailures;) {
    before = program;
    while (
      (await acceptsAny(withLessSetUp(program))) ||
      (await acceptsAny(withoutAliases(session, program))) ||
      (await acceptsAny(withCallMadeDirectly(program))) ||
      (await acceptsAny(withShortcuts(session, program)))
    );
    // A value from the main path may not fit the types of the others, so it is left alone once types have failed.
    const departures = (): Departure[] => (session.isCautious ? [] : (pricing.departuresOf(program) ?? []));
    for (let index = 0, open = departures(); index < open.length; open = departures())
      if (!(await acceptsAny(withoutDeparture(program, open[index]!)))) index++;
    // Places are listed outermost first, so whole values go before their parts are shrunk.
    for (let index = 0, places = placesOf(program); index < places.length; places = placesOf(program)) {
      const place = places[index]!;
      if (
        !(await acceptsAny(withEqualInputsShrunk(session, program, place))) &&
        !(await acceptsAny(simplifications(session, program, place)))
      )
        index++;
    }
    for (let index = 0, open = departures(); index < open.length; open = departures(), index++)
      await acceptsAny(withinTypicalValue(program, open[index]!));
  }
  return program;
}

function* withoutDeparture(program: Program, { own, main, undone }: Departure): Iterable<Program | undefined> {
  if (!undone) return;
  yield undone();
  const isTwin = (other: Expr): boolean => other.slot?.name === own!.slot?.name && isSameExpr(other, own!);
  if (own?.slot && main && hasNode(program, (other) => other !== own && isTwin(other)))
    yield replacedEverywhere(program, isTwin, main);
}

/** Puts what is left of a made-up value into the main path's, so that `'/'` becomes `'/docs/'`. */
function* withinTypicalValue(program: Program, { own, main, place }: Departure): Iterable<Program> {
  if (!own || !place || main?.kind !== 'literal' || own.kind !== 'literal' || !own.isOdd || !own.isFree) return;
  if (typeof main.value !== 'string' || typeof own.value !== 'string') return;
  const [usual, text] = [main.value, own.value];
  const words = [...usual.matchAll(/\w+/g)].slice(0, REFINE.insertionPoints);
  const at = (start: number, end: number, piece: string): string => usual.slice(0, start) + piece + usual.slice(end);
  const word = /[\w-]{2,}/.exec(text)?.[0];
  const mark = text.replace(/^[a-z\d]+|[a-z\d]+$/gi, '') || text;
  // More than a mark or one word, put into a typical text, makes it stranger than the piece alone.
  const texts = [
    ...(mark.length <= 2 ? [usual.length, 0, ...words.map(({ index }) => index)].map((to) => at(to, to, mark)) : []),
    ...(word ? words.map((each) => at(each.index, each.index + each[0].length, word)) : []),
    ...(words[0] ? [text.replace(/\b[a-z\d]\b/gi, words[0][0])] : []),
  ];
  for (const each of new Set(texts)) yield replaced(program, place, free(each, true));
}

function* withLessSetUp(program: Program): Iterable<Program | undefined> {
  const { steps, env = {}, stubs = {} } = program;
  for (const index of steps.keys()) yield withoutStep(program, index);
  for (const [index, step] of steps.entries())
    if (step.isDetached) yield { ...program, steps: steps.with(index, { ...step, isDetached: false }) };
  const without = <T>(record: Record<string, T>, key: string): Record<string, T> =>
    Object.fromEntries(Object.entries(record).filter(([other]) => other !== key));
  for (const name of Object.keys(env)) yield { ...program, env: without(env, name) };
  for (const mockTarget of Object.keys(stubs)) yield { ...program, stubs: without(stubs, mockTarget) };
  if (program.random !== undefined) yield { ...program, random: undefined };
}

/** A fluent method gives its own object back, which the test has a name for already. */
function* withoutAliases({ programs }: SearchSession, program: Program): Iterable<Program> {
  for (const step of program.steps.filter((each) => isChained(each, program))) {
    const receiver = step.expr.items[0]!.items[0]!;
    const maker = program.steps.find(({ id }) => receiver.kind === 'variable' && id === receiver.step)!;
    const result = programs.resultOf(step) ?? ANY;
    if (result !== ANY && result !== THIS && !programs.isSameKind(step, maker)) continue;
    const direct = (node: Expr): Expr =>
      node.kind === 'variable' && node.step === step.id
        ? { ...node, step: maker.id }
        : { ...node, items: node.items.map(direct) };
    yield { ...program, steps: program.steps.map((each) => ({ ...each, expr: direct(each.expr) })) };
  }
}

/** A list that one call gives and another takes can shrink only once it is a literal. */
async function withResultsWrittenOut({ runner, values }: SearchSession, program: Program): Promise<Program[]> {
  const uses = placesOf(program).filter(
    ({ node }) => node.kind === 'variable' && node.slot && values.isUntyped(node.slot),
  );
  const recording = uses.length > 0 && !runner.skipIfFatal() ? (await runner.record(program)).recording : undefined;
  let written = program;
  for (const [index, { id }] of [...program.steps.entries()].reverse()) {
    const list =
      recording && resultOf({ ...recording, program: { ...program, steps: program.steps.slice(0, index + 1) } });
    const isUse = (node: Expr): boolean => node.kind === 'variable' && node.step === id;
    if (list?.kind !== 'array' || !uses.some(({ node }) => isUse(node))) continue;
    const { slot } = uses.find(({ node }) => isUse(node))!.node;
    const item = { name: slot!.name, shape: ANY };
    const items = list.items.flatMap((each) =>
      each.kind === 'primitive' ? [{ ...free(each.value, true), slot: item }] : [],
    );
    if (items.length === list.length)
      written = withoutStep(replacedEverywhere(written, isUse, { kind: 'array', items, item }), index) ?? written;
  }
  return [written];
}

/** A step may be there only to set off a callback that calls an earlier result. The test can make that call itself. */
function* withCallMadeDirectly(program: Program): Iterable<Program> {
  for (const place of placesOf(program)) {
    const { node, parent } = place;
    const index = rootIndexOf(place);
    if (parent?.node.kind !== 'function' || !isCallOnResult(node) || index !== program.steps.length - 1) continue;
    const steps = program.steps.with(index, { id: program.steps[index]!.id, expr: { ...node, slot: undefined } });
    if (!someNode(node, ({ kind }) => kind === 'parameter') && steps.some(({ subject }) => subject !== undefined))
      yield { ...program, steps };
  }
}

/** Replaces a chain of calls with a direct construction of its result. */
function* withShortcuts({ values, programs }: SearchSession, program: Program): Iterable<Program | undefined> {
  for (const [index, step] of program.steps.slice(0, -1).entries()) {
    const shape = step.expr.kind === 'call' ? programs.resultOf(step) : undefined;
    for (let attempt = 0; shape !== undefined && attempt < REFINE.plainTries; attempt++) {
      const expr = values.attempt(() => values.for({ name: 'value', shape }, programs.contextAt(program, 0, true)));
      if (expr?.kind !== 'new') break;
      let shorter: Program = { ...program, steps: program.steps.with(index, { id: step.id, expr }) };
      for (let earlier = index - 1; earlier >= 0; earlier--) shorter = withoutStep(shorter, earlier) ?? shorter;
      if (shorter.steps.some(({ subject }) => subject !== undefined)) yield shorter;
    }
  }
}

/** Two inputs may have to be equal, as a key that is stored and then looked up, and so can only shrink together. */
function* withEqualInputsShrunk(session: SearchSession, program: Program, place: Place): Iterable<Program | undefined> {
  const { node } = place;
  const isText = isFree(node, 'string') && node.value !== '';
  const isTwin = (other: Expr): boolean =>
    (other.slot?.name === node.slot!.name || (isText && isFree(other, 'string'))) && isSameExpr(other, node);
  const isPlain = node.kind === 'function' || (node.kind === 'literal' && node.isTypical);
  if (!node.slot || !place.parent || isPlain || !hasNode(program, (other) => other !== node && isTwin(other))) return;
  for (const simpler of [...typicalValues(session, program, place), ...smallerThan(session, node)])
    yield replacedEverywhere(program, isTwin, simpler);
}

function* simplifications(session: SearchSession, program: Program, place: Place): Iterable<Program | undefined> {
  const { values, variations, programs } = session;
  const { node } = place;
  // A mock needs only the members that this one test makes the code use.
  for (const [index, member] of node.kind === 'object' ? node.items.entries() : [])
    if (isMockMember(place, member)) yield replaced(program, place, withoutItem(node, index));
  const { item } = node.kind === 'array' && node.items.length === 0 ? node : {};
  if (item)
    yield values.attempt(() =>
      replaced(program, place, {
        ...node,
        items: [values.for(item, { ...variations.contextOf(program, place, true), scope: [] })],
      }),
    );
  for (const smaller of smallerThan(session, node)) yield replaced(program, place, smaller);
  const next = node.kind === 'call' ? node.parameters?.[node.items.length - 1] : undefined;
  if (next?.isUsed)
    yield values.attempt(() => {
      const added = values.typical(program.flavour, 0, Roles.of(program));
      return replaced(program, place, { ...node, items: [...node.items, added.finish(added.for(next, { depth: 1 }))] });
    });
  if (node.kind === 'escape')
    for (const plain of plainWrongValues(session, node)) yield replaced(program, place, { ...node, items: [plain] });
  for (const typical of typicalValues(session, program, place)) yield replaced(program, place, typical);
  if (isFree(node, 'number') && (node.isOdd || !Number.isInteger(node.value)))
    for (const value of simplerNumbers(node.value as number)) yield replaced(program, place, free(value, true));
  if (!isFree(node, 'string') || !node.isOdd) return;
  const name = node.slot?.name ?? '';
  const usual = programs.typicalAt(program, place);
  // A text of another format would be a stranger where the name or the code says what is expected.
  if (isVagueName(name) && values.scalars.expectedTexts.length === 0)
    for (const text of formattedLike(node.value as string)) yield replaced(program, place, free(text));
  for (const text of simplerTexts(node.value as string, usual?.kind === 'literal' ? String(usual.value) : ''))
    yield replaced(program, place, free(text, true));
}

/** What a person passes to set off a guard: an object with nothing in it, or a text that says what it is not. */
function plainWrongValues({ values }: SearchSession, { slot }: Expr): Expr[] {
  const [shape] = slot ? values.optionsOf(slot.shape).filter(({ kind }) => kind !== 'constant') : [];
  const isFunction = shape !== undefined && values.shapes.isFunction(shape);
  const type = isFunction ? 'a function' : { number: 'a number', array: 'an array' }[shape?.kind as string];
  if (type) return [{ ...free(`not ${type}`), isTypical: true }];
  return shape?.kind === 'object' ? [object([])] : [];
}

/** What a person might write in this place: first what suits the rest of the program, then others. */
function* typicalValues({ programs, values }: SearchSession, program: Program, place: Place): Iterable<Expr> {
  const { node } = place;
  if (!node.slot || (node.kind === 'literal' && node.isTypical && countSharedRoles(program) === 0)) return;
  const tried = [node];
  // A call that is made again is as a rule made with other values.
  const index = rootIndexOf(place);
  const subject = program.steps[index]?.subject;
  const copy =
    subject === undefined ? 0 : program.steps.slice(0, index).filter((each) => each.subject === subject).length;
  const fresh = copy > 0 ? programs.typicalAt(program, place, 0, copy) : undefined;
  if (fresh) yield fresh;
  const alone = { scope: [], flavour: program.flavour, depth: 1, isPlain: true };
  for (let attempt = 0; attempt < (node.kind === 'literal' || node.isAtypical ? REFINE.typicalTries : 1); attempt++) {
    const value =
      attempt === 0 ? programs.typicalAt(program, place) : values.attempt(() => values.for(node.slot!, alone));
    if (!value || tried.some((other) => isSameExpr(other, value))) continue;
    tried.push(value);
    yield value;
  }
  // Several calls may need as many different values, and random draws find few of them.
  const [, first] = tried;
  if (first?.kind !== 'literal' || !first.isFree || node.slot.constraints || program.steps.length < 3) return;
  const samples = typeof first.value === 'string' ? stringsFor(node.slot.name) : numbersFor(node.slot.name);
  for (const value of samples.map((sample): Expr => ({ ...free(sample), isTypical: true })))
    if (!tried.some((other) => isSameExpr(other, value))) yield value;
}

function* smallerThan({ values }: SearchSession, node: Expr): Iterable<Expr> {
  const { items } = node;
  if (node.slot && values.isUntyped(node.slot)) {
    if (node.kind === 'array' && items.length === 1) yield items[0]!;
    if (node.isAtypical) yield* [0, -1].map((value) => free(value, true));
    if (isFree(node, 'string') && String(Number(node.value)) === node.value) yield free(Number(node.value));
  }
  if (node.kind === 'array' && isResizable(node, values)) {
    if (items.length > 3)
      yield* [items.slice(0, items.length / 2), items.slice(items.length / 2)].map((half) => ({
        ...node,
        items: half,
      }));
    for (const index of items.keys()) yield withoutItem(node, index);
  }
  if (node.kind === 'object') {
    for (const [index, { slot }] of items.entries())
      if (slot && (slot.isOptional || (node.shape === undefined && slot.shape === ANY))) yield withoutItem(node, index);
  }
  if ((node.kind === 'call' || node.kind === 'new') && items.length > 1 && items.at(-1)!.slot?.isOptional)
    yield withoutItem(node, items.length - 1);
  if (node.kind !== 'function') return;
  // `isUnused` makes the run fail if the emptied function is called, since it no longer returns what its type says.
  if (!node.isUnused) yield { kind: 'function', parameters: node.parameters, isUnused: true, items: [] };
  if (items.length > 1) yield { ...node, items: items.slice(0, 1) };
}
