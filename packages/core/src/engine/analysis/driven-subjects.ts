import { ts } from 'ts-morph';
import type { ModulePlan } from '../../shared/mutation-plan.ts';
import type { DetectionContext, FrameworkAdapter } from '../seams/framework.ts';
import type { Replacements } from './replacements.ts';
import type { FoundSubject } from './subjects.ts';

const CLOCK =
  /\bDate\.now\b|\bmaxAge\b|\bnew Date\(\)|\bperformance\.now\b|\b(dayjs|moment)\(\)|\bDateTime\.(now|local)\b|(To|from)Now\w*\(|\bis(Today|Past|Future)\(/;

/** A file's subjects, with those that some framework drives marked and put last, and the imports that their tests replace. */
export function withDrives(
  frameworks: FrameworkAdapter[],
  file: DetectionContext,
): { found: FoundSubject[]; replacements: Replacements } {
  const context = frameworks.reduce(
    (last, adapter) => ({ ...last, found: adapter.subjectsOf?.(last) ?? last.found }),
    file,
  );
  const detectors = frameworks.map((adapter) => ({ framework: adapter.name, detector: adapter.detectorFor(context) }));
  const all = context.found.map((found): FoundSubject => {
    for (const { framework, detector } of detectors) {
      const detection = detector.detect(found);
      if (!detection) continue;
      const { code, running = context.loaded, ...drive } = detection;
      const readsClock = running.some((each: ts.Node) => CLOCK.test(each.getText()));
      const driven = { ...found, subject: { ...found.subject, drive: { ...drive, framework, readsClock } } };
      return code ? withCode(driven, code, context.plan) : driven;
    }
    for (const { detector } of detectors) {
      const signatures = detector.signaturesOf?.(found);
      if (signatures) return { ...found, subject: { ...found.subject, signatures } };
    }
    return found;
  });

  // The members of a driven class or object are for its framework to call.
  const driven = all.filter(({ subject }) => subject.drive);
  const owners = new Set(driven.map(({ subject }) => subject.titles.join()));
  const replacements = detectors.flatMap(({ detector }) => detector.replacements?.() ?? []);
  return {
    found: [...all.filter(({ subject }) => !subject.drive && !owners.has(subject.titles[0]!)), ...driven],
    replacements: {
      targets: replacements.flatMap(({ targets }) => targets),
      unloaded: new Set(replacements.flatMap(({ unloaded }) => [...unloaded])),
    },
  };
}

function withCode(found: FoundSubject, code: ts.Node, plan: ModulePlan): FoundSubject {
  const { subject } = found;
  // With no function of its own, it would otherwise count as a constant and be left out of reports.
  if (ts.isSourceFile(code)) return { ...found, declaration: code, subject: { ...subject, use: 'call' } };
  const fn = plan.functions.find(({ start }) => start === code.getStart())?.id ?? subject.fn;
  // A class is found as its constructor, but driven as a whole.
  const titles = subject.use === 'new' ? subject.titles.slice(0, -1) : subject.titles;
  return { ...found, declaration: code, subject: { ...subject, fn, titles } };
}
