import type { ModelReport, Opinion, ScenarioResult, ShownPrompt } from '@testwright/core';
import { count, plain } from '@testwright/core/client';
import colors from 'picocolors';
import { printable, section } from './print.ts';

export function describeModelWork(model: ModelReport | undefined, isVerbose: boolean): string[] {
  if (!model) return [];
  if (model.prompts) {
    const tokens = model.prompts.reduce((sum, prompt) => sum + prompt.tokens, 0);
    return [
      ...model.prompts.flatMap(describePrompt),
      '',
      `${count(model.prompts.length, 'prompt')} of about ${count(tokens, 'token')} in all. Nothing was sent or written.`,
    ];
  }
  const { name, requests, cachedReplies, promptTokens, replyTokens, candidates, kept, killedBeyondSearch } = model;
  const cached = cachedReplies > 0 ? `, ${cachedReplies} answered from the cache` : '';
  const passedOver = model.passedOver.map(({ subject, source, reason }) => plain(`${subject} (${source}): ${reason}`));
  return [
    plain(
      `Model ${name}: ${count(requests, 'request')}${cached}; ${promptTokens} prompt and ${replyTokens} reply tokens.`,
    ),
    ...(candidates > 0
      ? [
          `Kept ${kept} of its ${count(candidates, 'test')}; ${count(killedBeyondSearch, 'mutant')} killed beyond search.`,
        ]
      : []),
    ...(model.retitled > 0 ? [`It renamed ${count(model.retitled, 'test')} of search's.`] : []),
    ...(model.opinions.length > 0
      ? [
          `In its opinion no test can kill ${count(model.opinions.length, 'mutant')}, still counted as not caught${isVerbose ? '' : '; --verbose shows why'}.`,
        ]
      : []),
    ...describeEnding(model),
    ...(passedOver.length > 0 && !isVerbose && !model.stopped && !model.isCapped
      ? [colors.dim(`${count(passedOver.length, 'function')} got no answer from it; --verbose shows why.`)]
      : []),
    ...section('Functions with no answer from the model', isVerbose ? passedOver : []),
    ...section('Said to be equivalent or unreachable', isVerbose ? model.opinions.map(describeOpinion) : []),
    ...section('Scenarios', model.scenarios.map(describeScenario)),
  ];
}

export function describeOpinion({ source, line, original, replacement, verdict, reason, by }: Opinion): string {
  return plain(`${source}:${line} \`${original}\` to \`${replacement}\` is ${verdict} (${by}): ${reason}`);
}

export function isModelUnusable(model: ModelReport | undefined): boolean {
  return model?.stopped !== undefined;
}

/** The cause has been printed as a warning already. */
function describeEnding({ stopped, isCapped }: ModelReport): string[] {
  if (stopped) return [colors.red('Model work stopped early. Once that is fixed, run again to carry on.')];
  return isCapped ? [colors.yellow('The token cap was reached. Run again to carry on.')] : [];
}

function describeScenario({ text, status, source, reason }: ScenarioResult): string {
  const label = status === 'met' ? colors.green('met  ') : colors.yellow('unmet');
  return `${label} ${plain(`"${text}"${source ? ` (${source})` : ''}${reason ? `: ${reason}` : ''}`)}`;
}

function describePrompt({ source, subject, messages, tokens }: ShownPrompt): string[] {
  return [
    '',
    colors.bold(plain(`Prompt for ${subject} (${source}), about ${count(tokens, 'token')}`)),
    ...messages.flatMap(({ role, content }) => [colors.dim(`[${role}]`), printable(content)]),
  ];
}
