// Reads each linter's report into one form.
import type { EslintMessage } from './eslint-server.ts';

export interface LinterFinding {
  /** Offsets into the text. A finding about the whole file has none. */
  span?: { start: number; end: number };
  /** As a directive would name it. A text that does not parse has none. */
  rule?: string;
  message: string;
  isError: boolean;
}

interface Position {
  line: number;
  column: number;
}

interface BiomeDiagnostic {
  category: string;
  severity: string;
  message: unknown;
  description?: string;
  /** Up to 2.3, `span` holds offsets in bytes. Later versions give positions. */
  location?: { span?: [number, number] | null; start?: Position; end?: Position };
}

interface OxlintDiagnostic {
  code?: string;
  severity: string;
  message: string;
  labels?: { span: { offset: number; length: number } }[];
}

export function eslintFindings(messages: EslintMessage[], text: string): LinterFinding[] {
  // What has neither a rule nor a parse error is a notice, such as that the file is ignored.
  return messages
    .filter(({ ruleId, fatal }) => ruleId ?? fatal)
    .map(({ ruleId, severity, message, line, column = 1, endLine, endColumn = column, nodeType }) => ({
      span:
        line && nodeType !== 'Program'
          ? spanAt(text, { line, column }, { line: endLine ?? line, column: endColumn })
          : undefined,
      rule: ruleId ?? undefined,
      message,
      isError: severity === 2,
    }));
}

export function biomeFindings(output: string, text: string): LinterFinding[] {
  return (JSON.parse(output) as { diagnostics: BiomeDiagnostic[] }).diagnostics
    .filter(({ category, severity }) => /^(lint|assist|parse)/.test(category) && /warning|error|fatal/.test(severity))
    .map(({ category, severity, message, description, location: { span, start, end } = {} }) => ({
      span: span ? spanOfBytes(text, ...span) : start?.line ? spanAt(text, start, end ?? start) : undefined,
      rule: category === 'parse' ? undefined : category,
      message: description ?? String(message),
      isError: severity !== 'warning',
    }));
}

export function oxlintFindings(output: string, text: string): LinterFinding[] {
  return (JSON.parse(output.slice(output.indexOf('{'))) as { diagnostics: OxlintDiagnostic[] }).diagnostics
    .filter(({ severity }) => /warning|error/.test(severity))
    .map(({ code, severity, message, labels: [label] = [] }) => ({
      span: label && spanOfBytes(text, label.span.offset, label.span.offset + label.span.length),
      rule: code?.replace(/^(?:eslint-plugin-)?(.+)\((.+)\)$/, '$1/$2'),
      message,
      isError: severity === 'error',
    }));
}

function spanAt(text: string, start: Position, end: Position): LinterFinding['span'] {
  const lines = text.split('\n');
  const offsetOf = ({ line, column }: Position): number =>
    lines.slice(0, line - 1).reduce((sum, { length }) => sum + length + 1, Math.max(0, column - 1));
  return { start: offsetOf(start), end: offsetOf(end) };
}

function spanOfBytes(text: string, start: number, end: number): LinterFinding['span'] {
  const bytes = Buffer.from(text);
  return { start: bytes.toString('utf8', 0, start).length, end: bytes.toString('utf8', 0, end).length };
}
