import type { Message, TokenUsage } from '../model/completion.ts';

/** One function of one source file. */
export interface ModelSubject {
  source: string;
  subject: string;
}

export interface ShownPrompt extends ModelSubject {
  messages: Message[];
  /** An estimate. */
  tokens: number;
}

/** A function with mutants to spare, for which the model was not asked or gave no test. */
export interface PassedOver extends ModelSubject {
  reason: string;
}

/** A view that no test can kill a mutant. It is not checked, and the mutant still counts as not caught. */
export interface Opinion {
  source: string;
  line: number;
  original: string;
  replacement: string;
  verdict: 'equivalent' | 'unreachable';
  reason: string;
  /** The model's name, or `submitted`. */
  by: string;
}

export interface ScenarioResult {
  text: string;
  status: 'met' | 'unmet';
  /** The file that it was taken to be about. */
  source?: string;
  reason?: string;
}

/** What the model did in one run. */
export interface ModelReport extends TokenUsage {
  /** Absent when prompts are shown with no model configured. */
  name?: string;
  /** The tests in its replies, repaired ones included. */
  candidates: number;
  kept: number;
  /** Mutants that only its tests kill, or the tests that search made from its inputs. */
  killedBeyondSearch: number;
  scenarios: ScenarioResult[];
  passedOver: PassedOver[];
  opinions: Opinion[];
  /** Search's tests that it gave another name. */
  retitled: number;
  /** With `promptOnly`, what would be sent. */
  prompts?: ShownPrompt[];
  /** The token cap left some work undone. */
  isCapped: boolean;
  /** Why model work ended early. */
  stopped?: string;
}
