import { printEntries, printPrimitive, printString } from '../../../shared/print/literals.ts';
import type { Expr, Primitive } from '../../../shared/program.ts';
import type { Move, Query } from '../../script.ts';
import { fieldsOf, partOf, valueOf, type Scene } from './scene.ts';

const PLAIN_TEXT = /^[\w.,!?@:/#-]+( [\w.,!?@:/#-]+)*$/;
const MAX_QUOTED_LENGTH = 48;

/** An assertion, and how a test's name would put it. */
export interface Check {
  line: string;
  outcome: string;
  /** The last move brought it about. */
  isNews?: boolean;
}

export function fromLibrary(scene: Scene, name: string): string {
  return scene.importOf('@testing-library/react', name);
}

/** `children` is code that replaces the prop of that name. */
export function printElement(scene: Scene, type: string, props: Expr | undefined, children?: string): string {
  const { children: own, ...rest } = fieldsOf(props);
  const inner = children ?? (own && scene.print(own));
  const entries = Object.entries(rest);
  if (!scene.allowsJsx || !/^[A-Z]|\./.test(type) || entries.some(([key]) => !/^[a-z][\w-]*$/i.test(key))) {
    const all = entries.map(([key, value]): [string, string] => [key, scene.print(value)]);
    return `${scene.importOf('react', 'createElement')}(${type}, ${printEntries(inner ? [...all, ['children', inner]] : all)})`;
  }
  const plain = (value: Expr | undefined): string | undefined =>
    value?.kind === 'literal' && typeof value.value === 'string' && PLAIN_TEXT.test(value.value)
      ? value.value
      : undefined;
  const attributes = entries.map(([key, value]) => {
    const code = scene.print(value);
    return code === 'true' ? ` ${key}` : plain(value) ? ` ${key}="${plain(value)}"` : ` ${key}={${code}}`;
  });
  const opening = `<${type}${attributes.join('')}`;
  return inner ? `${opening}>${(!children && plain(own)) || `{${inner}}`}</${type}>` : `${opening} />`;
}

/** The statements for a script. `codeOf` gives each move's expression, and `names` what to take from the render. */
export function printMoves(scene: Scene, names: string[], codeOf: (move: Move) => string): string[] {
  const { script, thrown, usage } = scene.draft;
  const act = (): string => fromLibrary(scene, 'act');
  const moves = script.filter(({ kind }) => kind !== 'settle');
  const taken = [
    ...names,
    ...(['rerender', 'unmount'] as const).filter((name) => moves.some(({ kind }) => kind === name)),
  ];
  return moves.map((move, index) => {
    const isLast = index === script.length - 1;
    const code =
      move.kind === 'wait'
        ? `vi.advanceTimersByTime(${move.ms})`
        : move.kind === 'unmount'
          ? 'unmount()'
          : codeOf(move);
    const needsAct = move.kind === 'wait' || move.kind === 'call';
    const direct = needsAct ? `${act()}(() => { ${code}; })` : code;
    if (thrown && isLast) return `expect(() => ${direct}).toThrow(${printString(thrown.message)});`;
    const binding = move.kind === 'render' && taken.length > 0 ? `const { ${taken.join(', ')} } = ` : '';
    // A mocked module may be called after an await with nothing to show for it on the screen.
    const waits = move.settles || (isLast && usage.mockTargets.size > 0);
    return `${binding}${waits ? `await ${act()}(async () => ${needsAct ? `{ ${code}; }` : code})` : direct};`;
  });
}

/** After an early look, the test lets pending work finish before it ends. */
export function printSettling(scene: Scene): string[] {
  return scene.draft.script.at(-1)?.kind === 'settle' ? [`await ${fromLibrary(scene, 'act')}(async () => {});`] : [];
}

export function printStorageReset({ drive }: Scene): string[] {
  return drive.usesStorage ? ['localStorage.clear();'] : [];
}

export function printQuery(scene: Scene, verb: string, { by, text, name }: Query): string {
  const options = name === undefined ? '' : `, { name: ${printString(name)} }`;
  return `${fromLibrary(scene, 'screen')}.${verb}By${by}(${printString(text)}${options})`;
}

export function printTarget(scene: Scene, query: Query): string {
  const sure = scene.isTyped ? '!' : '';
  if (query.by === 'root') return `container.firstElementChild${sure}`;
  if (query.by === 'class') {
    const selector = printString(`.${query.text}`);
    return query.index === undefined
      ? `document.querySelector(${selector})${sure}`
      : `document.querySelectorAll(${selector})[${query.index}]${sure}`;
  }
  if (query.by === 'body') return 'document.body';
  if (query.by === 'document') return 'document';
  return query.index === undefined
    ? printQuery(scene, 'get', query)
    : `${printQuery(scene, 'getAll', query)}[${query.index}]${sure}`;
}

export function quoted(text: string): string {
  return `"${text.length > MAX_QUOTED_LENGTH ? `${text.slice(0, MAX_QUOTED_LENGTH).trimEnd()}…` : text}"`;
}

export function describeQuery({ by, text, name }: Query): string {
  if (by === 'Role') return `the ${name === undefined ? '' : `${quoted(name)} `}${text}`;
  if (by === 'class') return `.${text}`;
  return by === 'root' ? 'its root element' : by === 'body' || by === 'document' ? 'the page' : quoted(text);
}

/** Assertions on the properties, attributes and stored values at which mutants show. */
export function stateChecks(scene: Scene): Check[] {
  const states = partOf(scene.result?.snapshot, 'states');
  return [...new Set(scene.pathsIn('states').flatMap(([key]) => key ?? []))].map((key) => {
    const [query, name] = JSON.parse(String(key)) as [Query, string];
    const value = valueOf(partOf(states, String(key))) as Primitive;
    const matcher = value === undefined ? 'toBeNull()' : `toBe(${printPrimitive(value)})`;
    if (query.by === 'storage')
      return {
        line: `expect(localStorage.getItem(${printString(name)})).${matcher};`,
        outcome: `${value === undefined ? 'does not store' : 'stores'} ${quoted(name)}`,
      };
    const [target, what] = [printTarget(scene, query), describeQuery(query)];
    if (!name.startsWith('.'))
      return {
        line: `expect(${target}.getAttribute(${printString(name)})).${matcher};`,
        outcome: value === undefined ? `gives ${what} no ${name}` : `gives ${what} ${name} ${quoted(String(value))}`,
      };
    const property = name.slice(1);
    const shown = value ?? (property === 'disabled' ? false : '');
    const verb = { disabled: shown ? 'disables' : 'enables', checked: shown ? 'checks' : 'unchecks' }[property];
    return {
      line: `expect(${target}).toHaveProperty('${property}', ${printPrimitive(shown)});`,
      outcome: verb
        ? `${verb} ${what}`
        : shown === ''
          ? `leaves ${what} empty`
          : `shows ${quoted(String(shown))} in ${what}`,
    };
  });
}

/** Such as `after 300 ms`, for the moves that components and hooks share. */
export function describeLastMove(scene: Scene, describeOwn: (move: Move) => string): string | undefined {
  const { script } = scene.draft;
  const isEarly = script.at(-1)?.kind === 'settle';
  const move = script.at(isEarly ? -2 : -1);
  if (!move || move.kind === 'render') return isEarly ? 'at first' : undefined;
  const what =
    move.kind === 'wait'
      ? `${move.ms} ms`
      : move.kind === 'unmount'
        ? 'unmounting'
        : move.kind === 'rerender'
          ? 'its input changes'
          : describeOwn(move);
  return `${isEarly ? 'right ' : ''}after ${what}`;
}
