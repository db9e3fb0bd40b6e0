import type { ModelSettings } from '../../../shared/config/model-schema.ts';
import type { Message } from '../../../shared/model/completion.ts';
import { estimateTokens } from '../../../shared/model/estimate-tokens.ts';
import { MUTANT_LEGEND } from '../../../shared/reports/legend.ts';
import { BRIEF_SIZES, fenced, type Briefer, type BriefRequest } from '../brief/brief.ts';
import { aimsOf } from '../brief/targets.ts';
import type { Fault } from '../written/faults.ts';

const SYSTEM_PROMPT = `You write Vitest unit tests. Reply with one code block: imports, shared helpers, then it() blocks. Vitest's names and the exports of the file under test and of what it imports need no import.
Each test checks one behaviour through exports, with realistic input and exact expected values. No snapshots, I/O, vi.mock, real sleeps or private members. Fake timers, stubs and spies are undone for you.`;
const NAMING_STYLE = 'outcome, then condition, as in "returns 0 when the cart is empty"';
const MUTANT_TASK = `${MUTANT_LEGEND} Kill them with few, short tests: each must pass now, and fail under some mutants. After the code, list those that no test can kill, as "EQUIVALENT 3, 7: reason" or "UNREACHABLE 9: reason".`;
const VERDICT = /^[\s/*#>-]*BUG\b[\s#]*(\d*)[\s*]*:/gm;
const MOST_FAULTS = [12, 12, 6, 3, 1];

export type PromptWording = Pick<ModelSettings, 'systemPrompt' | 'namingStyle' | 'instructions'>;

export interface PromptParts extends BriefRequest {
  wording: PromptWording;
  /** A behaviour that the user asked to have tested. */
  scenario?: string;
  /** Tests that pass already, to start from. */
  examples: string[];
  /** What kept search from the targets. */
  obstacles: string[];
  /** The helpers that the reply may use without writing them again. */
  helpers: string[];
  /** The tests to repair. */
  faults: Fault[];
}

/** The fullest prompt that fits in `budget` tokens, if any does. `sizes` limits how far it may be cut. */
export function promptFor(
  briefer: Briefer,
  parts: PromptParts,
  budget: number,
  sizes = BRIEF_SIZES,
): Message[] | undefined {
  const { scenario, examples, obstacles, helpers, faults } = parts;
  for (const [index, size] of sizes.entries()) {
    const sections = [
      aimsOf(parts.targets).length > 0 && MUTANT_TASK,
      briefer.setting,
      briefer.codeFor({ ...parts, size }),
      helpers.length > 0 && `These helpers are in scope, and you may redefine them:\n${fenced(helpers.join('\n'))}`,
      size.share > 0 && examples.length > 0 && `This passes already:\n${fenced(examples.join('\n'))}`,
      size.share > 0 &&
        obstacles.length > 0 &&
        `Automatic search was stuck here, so build these inputs in a helper:\n${obstacles.join('\n')}`,
      faults.length > 0
        ? repairTask(faults.slice(0, MOST_FAULTS[index]), scenario)
        : scenario && `Write exactly one test, for this behaviour: ${scenario}`,
    ];
    const messages = messagesOf(systemText(parts.wording), sections.filter(Boolean).join('\n\n'), briefer.scrub);
    if (estimateTokens(messages) <= budget) return messages;
  }
  return undefined;
}

export function messagesOf(system: string, user: string, scrub: (text: string) => string): Message[] {
  return [
    { role: 'system', content: scrub(system) },
    { role: 'user', content: scrub(user) },
  ];
}

/** The faults of a repair prompt for which the reply blames the code. */
export function blamedOnCode(reply: string, faults: Fault[]): Fault[] {
  const numbers = [...reply.matchAll(VERDICT)].map(([, number]) => Number(number || (faults.length === 1 ? 1 : 0)));
  return faults.filter(({ mismatch }, index) => mismatch && numbers.includes(index + 1));
}

export function namingRule({ namingStyle = NAMING_STYLE }: PromptWording): string {
  return `Name tests by this pattern: ${namingStyle}`;
}

function systemText(wording: PromptWording): string {
  return [wording.systemPrompt ?? SYSTEM_PROMPT, namingRule(wording), wording.instructions ?? []].flat().join('\n');
}

function repairTask(faults: Fault[], scenario: string | undefined): string {
  const authority = scenario ? `the behaviour asked for (${scenario})` : 'its doc comment or evident purpose';
  const shown = new Set<string>();
  return [
    ...faults.map(({ found, reason }, index) => {
      // The rows of one table have the same code.
      const code = shown.has(found.code) ? ` (${found.name})` : `\n${fenced([...found.setUp, found.code].join('\n'))}`;
      shown.add(found.code);
      return `Test ${index + 1} was rejected: ${reason}${code}`;
    }),
    `Give those tests again, corrected${scenario ? '' : ', and any others that the mutants above need'}.` +
      (faults.some(({ mismatch }) => mismatch)
        ? ` If ${authority} shows that the code is wrong, do not copy its result: write "BUG <test number>: <reason>" in place of that test.`
        : ''),
  ].join('\n');
}
