import type { AnalysedFunction, AnalyseReport } from '@testwright/core';
import { count, plain } from '@testwright/core/client';
import colors from 'picocolors';
import { describeIgnoredTests, describeProblems } from './generate-summary.ts';
import { section } from './print.ts';

export function describeAnalysis({ files }: AnalyseReport, isVerbose: boolean): string[] {
  const functions = files.flatMap((file) => file.functions);
  const lacking = functions.filter(({ unprotected }) => unprotected > 0);
  return [
    ...files.flatMap((file) =>
      section(
        colors.bold(plain(file.source)),
        file.functions.flatMap((each) => describeFunction(each, isVerbose)),
      ),
    ),
    ...describeProblems(files, isVerbose),
    ...describeIgnoredTests(
      files.flatMap(({ ignoredTests }) => ignoredTests),
      isVerbose,
    ),
    '',
    `${count(functions.length, 'function')} in ${count(files.length, 'file')}; ${lacking.length} with mutants that no test catches.`,
  ];
}

function describeFunction(facts: AnalysedFunction, isVerbose: boolean): string[] {
  const { name, line, parameters, returns, strategy, advice, effects, dependencies, doc, mutants, unprotected } = facts;
  const details = [
    `line ${line}; ${strategy}; ${unprotected} of ${count(mutants, 'mutant')} uncaught`,
    advice,
    effects.length > 0 && `effects: ${effects.join(', ')}`,
    dependencies.length > 0 &&
      `uses: ${dependencies.map((each) => `${each.name} from ${each.from}${each.isMockable ? '' : ' (cannot be mocked)'}`).join(', ')}`,
    isVerbose && doc,
  ];
  return [
    plain(`${name}(${parameters.map((parameter) => `${parameter.name}: ${parameter.type}`).join(', ')}): ${returns}`),
    ...details.flatMap((detail) => (detail ? [colors.dim(`  ${plain(detail)}`)] : [])),
  ];
}
