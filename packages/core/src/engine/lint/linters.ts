export interface LintFinding {
  line: number;
  rule: string;
  message: string;
  isError: boolean;
}

export interface Linter {
  name: string;
  configs: string[];
  bin: string;
  args(file: string, mayFix: boolean): string[];
  read(output: string): LintFinding[];
}

interface Diagnostic {
  message: string;
  severity: string | number;
  ruleId?: string | null;
  line?: number;
  code?: string;
  labels?: { span: { line: number } }[];
  category?: string;
  location?: { start?: { line: number } };
}

function findingsOf(diagnostics: Diagnostic[]): LintFinding[] {
  return diagnostics
    .filter(({ severity }) => /^(1|2|warning|error|fatal)$/.test(String(severity)))
    .map(({ message, severity, ruleId, code, category, line, labels, location }) => ({
      line: line ?? labels?.[0]?.span.line ?? location?.start?.line ?? 0,
      rule: ruleId ?? code ?? category ?? 'parsing',
      message,
      isError: severity !== 1 && severity !== 'warning',
    }));
}

const diagnosticsIn = (output: string): LintFinding[] =>
  findingsOf((JSON.parse(output) as { diagnostics: Diagnostic[] }).diagnostics);

/** Each is known by its config file. All of them apply only safe fixes unless told otherwise. */
export const LINTERS: Linter[] = [
  {
    name: 'ESLint',
    configs: [
      ...['js', 'mjs', 'cjs', 'ts', 'mts', 'cts'].map((extension) => `eslint.config.${extension}`),
      ...['', '.js', '.cjs', '.json', '.yaml', '.yml'].map((extension) => `.eslintrc${extension}`),
    ],
    bin: 'eslint/bin/eslint.js',
    args: (file, mayFix) => ['--format=json', ...(mayFix ? ['--fix'] : []), file],
    read: (output) =>
      findingsOf((JSON.parse(output) as { messages: Diagnostic[] }[]).flatMap(({ messages }) => messages)),
  },
  {
    name: 'Biome',
    configs: ['biome.json', 'biome.jsonc'],
    bin: '@biomejs/biome/bin/biome',
    // `check` also sorts imports.
    args: (file, mayFix) => [
      'check',
      '--reporter=json',
      '--max-diagnostics=none',
      '--no-errors-on-unmatched',
      '--vcs-enabled=false',
      ...(mayFix ? ['--write'] : []),
      file,
    ],
    read: diagnosticsIn,
  },
  {
    name: 'oxlint',
    configs: ['.oxlintrc.json', '.oxlintrc.jsonc', 'oxlint.config.ts'],
    bin: 'oxlint/bin/oxlint',
    args: (file, mayFix) => ['--format=json', ...(mayFix ? ['--fix'] : []), file],
    read: (output) => diagnosticsIn(output.slice(output.indexOf('{'))),
  },
];
