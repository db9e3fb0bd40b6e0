import type { ts } from 'ts-morph';
import type { ComponentFormat } from '../../shared/component-files.ts';
import type { Drive, Signature } from '../../shared/facts.ts';
import type { ModulePlan } from '../../shared/mutation-plan.ts';
import type { Replacements } from '../analysis/replacements.ts';
import type { ShapeTable } from '../analysis/shapes.ts';
import type { FoundSubject } from '../analysis/subjects.ts';
import type { ScenarioPrinter, ScenarioTest } from '../authors/scenarios/printer.ts';
import type { Remedies } from '../lint/remedy.ts';
import type { HelperVersions } from '../project/helper-versions.ts';

/** A line in the registry. Its adapter loads the compiler, which a run with nothing to do must not. */
export interface Framework {
  load(): Promise<{ adapter: FrameworkAdapter }>;
  /** How to find the code in its single-file components, if it has them. */
  format?: ComponentFormat;
}

/** The engine's half of a framework. The worker's half, a `WorkerFramework` of the same name, runs the scenarios. */
export interface FrameworkAdapter {
  name: string;
  /** A file's subjects, with any that it adds or drops. Called before any detector is made. */
  subjectsOf?(file: DetectionContext): readonly FoundSubject[];
  /** Called once for each source file. */
  detectorFor(file: DetectionContext): Detector;
  /** Turns a run of one of its subjects into a test. */
  testFor(printer: ScenarioPrinter): ScenarioTest;
  /** Whether a file uses the framework in a way that works only with a DOM. */
  needsDom?(file: ts.SourceFile): boolean;
  /** The code whose value its tests never assert. The search does not aim at the mutants there. */
  unseenIn?(file: ts.SourceFile): ts.Node[];
  /** Which versions of its helper packages to install. */
  helperVersions?: HelperVersions;
  /** Other ways to write its tests, for lint rules that object to them. */
  lintRemedies?: Remedies;
}

export interface DetectionContext {
  /** The export conditions by which its tests resolve packages in a DOM. */
  conditions: string[];
  table: ShapeTable;
  found: readonly FoundSubject[];
  plan: ModulePlan;
  /** The file, and all that loading it loads. */
  loaded: ts.SourceFile[];
  program: ts.Program;
  /** What hand-written tests import, other than sources. */
  helpers: ts.SourceFile[];
  /** The user's set-up, which every generated test imports first. */
  support?: ts.SourceFile;
  /** The project's runner can replace an imported module. */
  mocksModules: boolean;
}

export interface Detector {
  /** How to drive a subject, if it is this framework's. The first framework in the registry to answer gets it. */
  detect(found: FoundSubject): Detection | undefined;
  /** Better signatures for a subject that is called like any function, but with the framework's objects. */
  signaturesOf?(found: FoundSubject): Signature[] | undefined;
  /** The imports that the file's tests replace. Called after every subject has been detected. */
  replacements?(): Replacements;
}

export interface Detection extends Omit<Drive, 'framework' | 'readsClock'> {
  /** The function, class or whole file that runs when the subject is driven, if that is not its declaration. */
  code?: ts.Node;
  /** All the project's code that can run with it, if that is less than what its file loads. */
  running?: ts.Node[];
}

export function loadAdapters(frameworks: Framework[]): Promise<FrameworkAdapter[]> {
  return Promise.all(frameworks.map(async (framework) => (await framework.load()).adapter));
}
