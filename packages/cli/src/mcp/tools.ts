import { generateOn, type Engine, type Listening } from '@testwright/core/client';
import { CONFIDENCES, digestOfScore } from '@testwright/core/reports';
import { z } from 'zod';
import { describeCatches } from '../output/catch-summary.ts';
import { describeGeneration } from '../output/generate-summary.ts';
import { describeMissing } from '../output/missing-summary.ts';
import { describeScore } from '../output/score-summary.ts';
import { describeSubmission } from '../output/submit-summary.ts';

export interface Tool<Input = never> {
  description: string;
  inputSchema: z.ZodObject;
  isReadOnly: boolean;
  /** Its `page` is the command's own, and no part of an earlier result. */
  pagesItself?: boolean;
  pathsIn(input: Input): (string | undefined)[];
  run(engine: Engine, input: Input & { cwd: string }, listening: Listening): Promise<string[]>;
}

const path = z
  .string()
  .min(1)
  .regex(/^[^\0]*$/);
const paths = z.array(path).optional().describe('Source files or folders of one project. By default, all of it.');
const changed = z
  .union([z.boolean(), z.string().min(1)])
  .optional()
  .describe('Only files with uncommitted changes (true), or changed since this git ref.');
const dryRun = z.boolean().optional().describe('Write nothing.');
const page = z.int().positive().optional().describe('A later page of the last result.');

function tool<Shape extends z.ZodRawShape>(
  shape: Shape,
  rest: Omit<Tool<z.output<z.ZodObject<Shape>>>, 'inputSchema'>,
): Tool {
  return { ...rest, inputSchema: z.strictObject({ page, ...shape }) };
}

export const TOOLS: Record<string, Tool> = {
  generate: tool(
    {
      paths,
      changed,
      dryRun,
      budget: z
        .number()
        .positive()
        .max(1_000_000)
        .optional()
        .describe('Seconds after which unfinished files are left for the next call.'),
    },
    {
      description:
        'Writes the unit tests that automatic search can find, and reports suspected bugs. Call it before writing any test yourself.',
      isReadOnly: false,
      pathsIn: (input) => input.paths ?? [],
      run: async (engine, input, listening) =>
        describeGeneration(await generateOn(engine, input, listening), false, input),
    },
  ),
  missing: tool(
    { paths, changed, page: page.describe('A later page. Pages shift as mutants are killed.') },
    {
      description:
        'Ranks files by their surviving mutants (small bugs that no test notices), and shows the top ones as numbered changes in the code, with the related code and the mocks that a test can use.',
      isReadOnly: true,
      pagesItself: true,
      pathsIn: (input) => input.paths ?? [],
      run: async (engine, input, listening) => describeMissing(await engine.run('missing', input, listening), false),
    },
  ),
  submit: tool(
    {
      source: path.optional().describe('The source file under test. Needed with `code`.'),
      code: z
        .string()
        .optional()
        .describe(
          "The tests, as the text of a test file that stands where the source's generated one does. The source's exports and the runner's names need no import.",
        ),
      file: path.optional().describe('A test file, in place of `code`. It is left as it is.'),
      dryRun,
    },
    {
      description:
        "Judges tests, and merges into the source's generated test file each one that type-checks, passes, is stable and kills a surviving mutant. Gives the reason for each that it rejects. A comment such as `// EQUIVALENT 3, 7: reason` or `// UNREACHABLE 9: reason` takes mutants that no test can kill off the list of `missing`.",
      isReadOnly: false,
      pathsIn: ({ source, file }) => [source, file],
      run: async (engine, input, listening) => describeSubmission(await engine.run('submit', input, listening), false),
    },
  ),
  score: tool(
    { paths, changed },
    {
      description:
        "Measures the mutation score of the project's tests, and lists surviving mutants and tests that check little.",
      isReadOnly: true,
      pathsIn: (input) => input.paths ?? [],
      async run(engine, input, listening) {
        const report = await engine.run('score', input, listening);
        const digest = digestOfScore(report);
        // The figures come last in a terminal, which here may be pages away.
        return [...digest.summary, ...describeScore(digest, report.seconds, true).slice(0, -digest.summary.length)];
      },
    },
  ),
  catch: tool(
    {
      paths,
      diff: z.string().optional().describe('uncommitted (the default), staged or branch:NAME.'),
      threshold: z.enum(CONFIDENCES).optional().describe('The least confidence to report. By default, medium.'),
    },
    {
      description:
        'Runs the code before and after a change, and reports calls that behave differently. Use it to check that an edit did only what was meant.',
      isReadOnly: true,
      pathsIn: (input) => input.paths ?? [],
      run: async (engine, input, listening) => describeCatches(await engine.run('catch', input, listening), false),
    },
  ),
};
