import type { ts } from 'ts-morph';
import type { ModelSettings } from '../../../shared/config/model-schema.ts';
import type { Message } from '../../../shared/model/completion.ts';
import { estimateTokens } from '../../../shared/model/estimate-tokens.ts';
import type { Mutant } from '../../../shared/mutation-plan.ts';
import { lineOf } from '../../../shared/syntax/nodes.ts';
import { readRawTest } from '../../emit/read-test.ts';
import type { FileJob } from '../author.ts';
import { describeMutant, excerptAround, excerptOf } from './excerpts.ts';
import type { Fault } from './faults.ts';
import { declaredNames } from './reply.ts';
import type { TestScope } from './scope.ts';
import type { ModelTarget } from './targets.ts';

const SYSTEM_PROMPT = `You write Vitest unit tests for the marked place in a test file.
Reply with plain it('...', () => { ... }) blocks and nothing else: no imports, describe, hooks, vi.mock, it.each or snapshots.
Each test stands alone, checks one behaviour with realistic, well-typed input, and asserts exact values.
Use only members that the code shows. Never mock or copy the function under test, and do no I/O.`;
const NAMING_STYLE = 'the outcome and its condition, as in "returns 0 when the cart is empty"';
const MARKED_AREA = '// >>> your tests go here <<<';
const VERDICT = /^[\s/*#>-]*BUG\b[\s#]*(\d*)[\s*]*:/gm;

const MAX_AIMS = 16;
const MAX_SHOWN_IMPORTS = 8;
/** What to try in turn until a prompt fits: how many mutants or faults, and how many lines around each mutant. */
const SIZES = [
  { items: MAX_AIMS, radius: Infinity },
  { items: 6, radius: Infinity },
  { items: 6, radius: 12 },
  { items: 3, radius: 6 },
  { items: 1, radius: 2 },
];

export type PromptWording = Pick<ModelSettings, 'systemPrompt' | 'namingStyle' | 'instructions'>;

export interface PromptParts {
  job: FileJob;
  scope: TestScope;
  wording: PromptWording;
  target: ModelTarget;
  /** The mutants that some test runs. */
  covered: ReadonlySet<number>;
  /** Further declarations, shown if there is room. */
  others: ts.Node[];
  /** The tests to repair. With none, the prompt asks for new ones. */
  faults: Fault[];
  /** Removes what must not leave the machine. */
  scrub(text: string): string;
}

/** The fullest prompt that fits in `budget` tokens, if any does. What is the same in every prompt comes first. */
export function promptFor(parts: PromptParts, budget: number): Message[] | undefined {
  const { scope, target, faults, scrub } = parts;
  const helpers = [...new Set([...scope.helpersOf(target.node), ...parts.others])];
  const system = systemText(parts.wording);
  const skeleton = `The test file is fixed:\n${fenced(skeletonText(parts, helpers))}`;

  for (const { items, radius } of SIZES) {
    const aims = spread(target.aims, scope.file).slice(0, items);
    const code = radius === Infinity ? excerptOf(target.node) : excerptAround(target.node, aims, radius);
    const task = faults.length > 0 ? repairTask(faults.slice(0, items), target) : writingTask(aims, parts);
    const compose = (shown: string[]): Message[] => {
      const sections = [
        skeleton,
        ...(shown.length > 0 ? [`Related code:\n${fenced(shown.join('\n\n'))}`] : []),
        `The function under test:\n${fenced(code)}\n${analysisOf(parts)}`,
        task,
      ];
      return [
        { role: 'system', content: scrub(system) },
        { role: 'user', content: scrub(sections.join('\n\n')) },
      ];
    };
    const fits = (shown: string[]): boolean => estimateTokens(compose(shown)) <= budget;
    if (!fits([])) continue;
    const shown: string[] = [];
    for (const excerpt of helpers.map(excerptOf)) if (fits([...shown, excerpt])) shown.push(excerpt);
    return compose(shown);
  }
  return undefined;
}

/** The faults of a repair prompt for which the reply blames the code. */
export function blamedOnCode(reply: string, faults: Fault[]): Fault[] {
  const numbers = [...reply.matchAll(VERDICT)].map(([, number]) => Number(number || (faults.length === 1 ? 1 : 0)));
  return faults.filter(({ mismatch }, index) => mismatch && numbers.includes(index + 1));
}

function systemText({ systemPrompt = SYSTEM_PROMPT, namingStyle = NAMING_STYLE, instructions }: PromptWording): string {
  return [systemPrompt, `Name each test by this pattern: ${namingStyle}`, instructions ?? []].flat().join('\n');
}

/** The skeleton imports only what tests use, so it is composed around a placeholder that uses the likely names. */
function skeletonText({ job: { skeleton }, scope, target }: PromptParts, helpers: ts.Node[]): string {
  const values = [...scope.bindings.values()].filter(({ isType }) => !isType).map(({ of }) => of);
  const own = values.filter(({ from }) => from === skeleton.source);
  const subject = own.filter(({ local }) => local === target.titles[0]);
  const named = new Set(helpers.flatMap(declaredNames));
  const shown = new Set([...(subject.length > 0 ? subject : own), ...values.filter(({ local }) => named.has(local))]);
  const drivers = target.subject?.drive?.needs.imports ?? [];
  const names = [...[...shown].slice(0, MAX_SHOWN_IMPORTS), ...drivers].map((of) => skeleton.nameOf(of));
  const placeholder = `void [${[skeleton.testFunction, 'expect', 'vi', ...names].join(', ')}];`;
  const test = {
    ...readRawTest(skeleton.testFile, placeholder),
    titles: target.titles,
    name: '',
    needsMocks: target.facts.effects.length > 0,
  };
  return skeleton.compose([test]).replace(skeleton.header, '').replace(placeholder, MARKED_AREA).trim();
}

function analysisOf({ job: { skeleton }, target: { facts } }: PromptParts): string {
  const parameters = facts.parameters.map(({ name, type }) => `${name}: ${type}`).join(', ');
  const mocks = skeleton.mockTargets.map(({ name }) => name).join(', ');
  return [
    `Signature: ${facts.name}(${parameters}): ${facts.returns}`,
    facts.effects.length > 0 && `It reaches ${facts.effects.join(', ')}. Set up the mocks (${mocks}) in each test.`,
    !skeleton.isTyped && 'Write JavaScript, with no types.',
    skeleton.profile.environment.name !== 'node' && `The tests run in ${skeleton.profile.environment.name}.`,
  ]
    .filter(Boolean)
    .join('\n');
}

function writingTask(aims: Mutant[], { target, scope, covered }: PromptParts): string {
  if (target.scenario) return `Write exactly one test, for this behaviour: ${target.scenario}`;
  return [
    `Write a few tests of ${target.facts.name} that pass now, and would fail after these changes. Skip a change that no input can reveal.`,
    ...aims.map((aim) => `- ${describeMutant(aim, scope.file)}${covered.has(aim.id) ? '' : ' (not reached yet)'}`),
  ].join('\n');
}

function repairTask(faults: Fault[], { scenario }: ModelTarget): string {
  const authority = scenario
    ? `the behaviour asked for (${scenario})`
    : "the function's doc comment or its evident purpose";
  return [
    ...faults.map(({ code, reason, mismatch }, index) => {
      const values = mismatch ? `\nIt expected ${mismatch.expected}, and the code gives ${mismatch.actual}.` : '';
      return `Test ${index + 1} was rejected: ${reason}${values}\n${fenced(code)}`;
    }),
    'For each test, state the root cause in a one-line comment, then give the whole corrected test.',
    ...(faults.some(({ mismatch }) => mismatch)
      ? [
          `Do not just copy in what the code gives. If ${authority} shows that a test is right and the code is wrong, give no test for it, and write the line "BUG <test number>: <reason>".`,
        ]
      : []),
  ].join('\n\n');
}

/** One mutant from each line before a second from any, so that a short list covers the most code. */
function spread(aims: Mutant[], file: ts.SourceFile): Mutant[] {
  const counts = new Map<number, number>();
  const ranked = aims.map((aim) => {
    const line = lineOf(file, aim.start);
    return { aim, rank: counts.set(line, (counts.get(line) ?? 0) + 1).get(line)! };
  });
  return ranked.sort((a, b) => a.rank - b.rank).map(({ aim }) => aim);
}

/** The fence is longer than any in the code, which therefore cannot close it. */
function fenced(code: string): string {
  const fence = '`'.repeat(Math.max(2, ...(code.match(/`+/g) ?? []).map((run) => run.length)) + 1);
  return `${fence}\n${code}\n${fence}`;
}
