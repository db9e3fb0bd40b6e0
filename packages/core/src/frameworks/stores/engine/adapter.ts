import { ts } from 'ts-morph';
import { exportsOf } from '../../../engine/analysis/exports.ts';
import type { FoundSubject } from '../../../engine/analysis/subjects.ts';
import type { DetectionContext, Detector, FrameworkAdapter } from '../../../engine/seams/framework.ts';
import { isInstalled } from '../../../shared/manifest.ts';
import { contains, isFunctionNode } from '../../../shared/syntax/nodes.ts';
import { reachOf } from '../../react/engine/mentions.ts';
import { STORES } from '../scenario.ts';
import { actionsOf } from './actions.ts';
import { endpointsOf, thunkOf } from './requests.ts';
import { casesOf } from './slices.ts';
import { stateReadBy } from './state.ts';
import { storeTest, type StorePrinter } from './store-test.ts';
import type { InnerSubject } from './subjects.ts';

const MAKES_STORE = /zustand|\b(createSlice|create\w*AsyncThunk|createApi|injectEndpoints|createStore)\b/;

/** Redux's reducers, selectors, thunks and endpoints, and the actions of zustand's stores, each tested with no component. */
export const adapter: FrameworkAdapter = {
  name: STORES,
  subjectsOf,
  detectorFor,
  testFor: (printer: StorePrinter) => storeTest(printer),
};

function subjectsOf(context: DetectionContext): readonly FoundSubject[] {
  const { table, loaded, found } = context;
  const file = loaded[0]!;
  if (!MAKES_STORE.test(file.text)) return found;
  const replaced = new Set<string>();
  const inner = exportsOf(table.checker, file).flatMap((each) => {
    const subjects = actionsOf(context, each) ?? thunkOf(context, each) ?? endpointsOf(context, each);
    if (subjects) replaced.add(each.of.local);
    return subjects ?? [];
  });
  const variables = file.statements
    .filter(ts.isVariableStatement)
    .flatMap((each) => [...each.declarationList.declarations]);
  const cases = variables.flatMap((each) => casesOf(context, each));
  if (replaced.size + cases.length === 0) return found;
  // Action creators, reducers and the like hold no code of their own, and are used by the subjects above.
  const isOwn = ({ subject, declaration }: FoundSubject): boolean =>
    !replaced.has(subject.titles[0]!) &&
    !cases.some((each) => each.subject.titles[0] === subject.titles[0]) &&
    (subject.use === 'get' || contains(declaration, isFunctionNode));
  return [...cases, ...found.filter(isOwn), ...inner];
}

function detectorFor({ table, loaded }: DetectionContext): Detector {
  return {
    detect: (found: InnerSubject) => found.detection,
    // A selector needs only the part of the state that it reads.
    signaturesOf({ subject, declaration, signature }) {
      const [own] = subject.signatures;
      if (!own || !signature?.parameters[0] || !/^select[A-Z]/.test(subject.titles.at(-1)!)) return undefined;
      if (!['@reduxjs/toolkit', 'redux'].some((name) => isInstalled(name, loaded[0]!.fileName))) return undefined;
      const behind = reachOf(table.checker, [declaration]).flatMap(({ target }) => target ?? []);
      const state = stateReadBy(table, isFunctionNode(declaration) ? [declaration] : [], [declaration, ...behind]);
      return [
        {
          ...own,
          parameters: own.parameters.with(0, { name: 'state', shape: table.add({ kind: 'partial', of: state }) }),
        },
      ];
    },
  };
}
