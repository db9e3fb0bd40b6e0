import { ts } from 'ts-morph';
import { NO_REPLACEMENTS } from '../../../engine/analysis/replacements.ts';
import { constant, optional, record } from '../../../engine/analysis/scenario-shapes.ts';
import type { FoundSubject } from '../../../engine/analysis/subjects.ts';
import type { Detection, DetectionContext, Detector } from '../../../engine/seams/framework.ts';
import { NUMBER } from '../../../shared/facts.ts';
import type { Field } from '../../../shared/field.ts';
import type { Import } from '../../../shared/program.ts';
import { componentOf, isInEpilogue } from '../../../shared/syntax/components.ts';
import { importedNames } from '../../../shared/syntax/names.ts';
import { isFunctionNode, walk } from '../../../shared/syntax/nodes.ts';
import { componentFields, domDetailsOf, startsTimers } from '../../dom/engine/scenarios.ts';
import { apiClientMocks } from '../../templates/engine/api-clients.ts';
import { TESTING_LIBRARY, type VueDetails } from '../scenario.ts';
import { Application, makerOf } from './app.ts';
import { argumentsFor, updatesFor } from './composable-scenario.ts';
import { vueFormat } from './format.ts';
import { propsOf, slotsOf } from './props.ts';

const PACKAGES = /^(vue|pinia|vue-router|@vueuse\/.+)$/;
const NEEDS_COMPONENT =
  /\b(onBefore(Mount|Unmount|Update)|on(Mounted|Unmounted|Updated)|provide|inject|getCurrentInstance|useI18n|useRouter?)[(<]/;
const NAVIGATES = /\brouter\.(push|replace)\(/;
const USES_STORE = /\buse\w*Store\(/;
const CLEAN_UP = /\bon(Before)?Unmount(ed)?\(|\b(beforeUnmount|unmounted)\(/;

export function isVueComponent(file: ts.SourceFile): boolean {
  return componentOf(file)?.format === vueFormat;
}

function importsAny(file: ts.SourceFile, packages: RegExp): boolean {
  return [...importedNames(file).values()].some(({ specifier }) => packages.test(specifier));
}

export function needsDom(file: ts.SourceFile): boolean {
  return (
    isVueComponent(file) ||
    importsAny(file, /^vue-router$/) ||
    (importsAny(file, PACKAGES) && NEEDS_COMPONENT.test(file.text))
  );
}

function kindOf({ subject, declaration }: FoundSubject, loaded: ts.SourceFile[]): string | undefined {
  if (subject.target?.kind !== 'import' || !loaded.some((file) => isVueComponent(file) || importsAny(file, PACKAGES)))
    return undefined;
  if (ts.isSourceFile(declaration)) return isVueComponent(declaration) ? 'component' : undefined;
  if (makerOf(declaration) === 'createRouter') return 'router';
  if (makerOf(declaration) === 'defineStore') return subject.signatures.length > 0 ? 'store' : undefined;
  if (!isFunctionNode(declaration)) return undefined;
  // A function that takes a store or navigates needs the same around it as a composable.
  const needsApp = [USES_STORE, NAVIGATES].some((pattern) => pattern.test(declaration.getText()));
  return needsApp || /^use[A-Z]/.test(subject.titles[0]!) ? 'composable' : undefined;
}

/** A router's tests show what its routes do, which a test of the list would only restate. */
export function subjectsOf({ found }: DetectionContext): FoundSubject[] {
  const hasRouter = found.some(({ declaration }) => makerOf(declaration) === 'createRouter');
  return found.filter(({ subject }) => !(hasRouter && subject.use === 'get' && /routes$/i.test(subject.titles[0]!)));
}

/** Finds single-file components, composables, Pinia stores and routers. */
export function detectorFor(context: DetectionContext): Detector {
  let app: Application | undefined;
  return {
    replacements: () => (app ? apiClientMocks(context.table, app.reached) : NO_REPLACEMENTS),
    detect(found) {
      const kind = kindOf(found, context.loaded);
      if (!kind) return undefined;
      app ??= new Application(context);
      const own = kind === 'store' ? found.declaration : undefined;
      const parts = app.partsFor(kind, own);
      const { scenario, details, ...rest } = (
        kind === 'component' ? component : kind === 'router' ? router : composable
      )(context, app, found);
      return {
        kind,
        ...rest,
        running: app.reached,
        scenario: record(context.table, [...scenario, ...app.fieldsFor(kind, own)]),
        collaborators: parts.map(({ value }) => value),
        details: {
          ...domDetailsOf(app.reached),
          ...details,
          roles: parts.map(({ is, name }) => ({ is, name })),
        } satisfies VueDetails,
      };
    },
  };
}

type Own = Pick<Detection, 'needs' | 'code' | 'parameters'> & { scenario: Field[]; details?: Partial<VueDetails> };

function component({ table, loaded: [file] }: DetectionContext, app: Application): Own {
  const isAsync = app.reached.some(awaitsInSetUp) && !/\(Suspense,/.test(file!.text);
  const slots = isAsync ? [] : slotsOf(table, file!);
  const lifecycle = {
    remembers: !isAsync && /\bwatch\w*\s*[(:]/.test(file!.text) && /\bprops\b|\bdefine(Props|Model)\b/.test(file!.text),
    cleansUp: CLEAN_UP.test(file!.text),
    startsTimers: startsTimers(file!.text),
    source: app.ownCode.replaceAll('getItem(', ''),
  };
  const fromLibrary = (name: string): Import => ({ from: TESTING_LIBRARY, name, local: name });
  return {
    code: file,
    scenario: [
      ...componentFields(table, propsOf(table, file!), lifecycle),
      ...(slots.length > 0 ? [{ name: 'slots', shape: record(table, slots) }] : []),
    ],
    needs: {
      packages: [TESTING_LIBRARY],
      dom: true,
      imports: ['render', 'screen', 'fireEvent', 'waitFor'].map(fromLibrary),
      cleanUps: [fromLibrary('cleanup')],
    },
    details: { isAsync },
  };
}

function awaitsInSetUp(file: ts.SourceFile): boolean {
  let awaits = /\basync setup\(/.test(file.text);
  walk(file, (node) => {
    awaits ||= ts.isAwaitExpression(node);
    return node === file || !(isFunctionNode(node) || isInEpilogue(node));
  });
  return awaits && isVueComponent(file);
}

function router({ loaded }: DetectionContext): Own {
  return { code: loaded[0], scenario: [], needs: { packages: [], dom: true, imports: [] } };
}

function composable({ table }: DetectionContext, app: Application, found: FoundSubject): Own {
  const isStore = !isFunctionNode(found.declaration);
  const { shape, refs } = isStore ? { shape: record(table, []), refs: {} } : argumentsFor(table, found);
  const { ownCode } = app;
  const isComposable = !isStore && /^use[A-Z]/.test(found.subject.titles[0]!);
  const isMounted = isStore
    ? /\b(inject|useRouter?)\(/.test(found.declaration.getText())
    : isComposable && NEEDS_COMPONENT.test(ownCode);
  const navigates = !isStore && !isComposable && NAVIGATES.test(found.declaration.getText());
  const others = [
    ...(startsTimers(found.declaration.getSourceFile().text) ? [record(table, [{ name: 'ms', shape: NUMBER }])] : []),
    ...(/\buseRoute\(/.test(ownCode) ? [record(table, [{ name: 'route', shape: app.visits(true) }])] : []),
  ];
  return {
    parameters: isStore ? [] : found.subject.signatures[0]!.parameters.map(({ name }) => name),
    scenario: [
      { name: 'args', shape },
      ...(isStore || isComposable ? updatesFor(table, found.signature!, others) : []),
      ...(isMounted && CLEAN_UP.test(ownCode) ? [optional('unmounts', constant(table, true))] : []),
    ],
    needs: { packages: [], dom: isMounted || app.usesRouter, imports: [] },
    details: { isMounted, navigates, refs },
  };
}
