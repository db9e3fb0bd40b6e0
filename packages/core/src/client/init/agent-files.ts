import { readFileSync } from 'node:fs';
import { ts } from 'ts-morph';
import { syntaxErrorOf } from '../../shared/syntax/nodes.ts';
import { conform } from './conform.ts';
import { Insertions, propertyOf } from './source-edits.ts';
import { readerOf, type InitStep } from './steps.ts';

const SERVERS_FILE = '.mcp.json';
/** Agents look in one or the other. */
const SKILL_FILES = ['.agents', '.claude'].map((folder) => `${folder}/skills/testwright/SKILL.md`);
/** With `--no`, a project that lacks the package gets an error, and not a stranger's package of that name. */
const ENTRY = '"testwright": { "command": "npx", "args": ["--no", "testwright", "mcp"] }';

/** Adds the Agent Skill and the MCP server's entry. What is there already stays as it is. */
export async function agentSteps(root: string): Promise<InitStep[]> {
  const read = readerOf(root);
  const skill = readFileSync(new URL('../skills/testwright/SKILL.md', import.meta.url), 'utf8');
  return [
    ...SKILL_FILES.map((file): InitStep =>
      read(file) === undefined ? { file, action: 'create', text: skill } : { file, action: 'keep' },
    ),
    await serverStep(root, read(SERVERS_FILE)),
  ];
}

async function serverStep(root: string, before: string | undefined): Promise<InitStep> {
  const file = SERVERS_FILE;
  const after = before === undefined ? `{\n  "mcpServers": {\n    ${ENTRY}\n  }\n}\n` : withServer(before);
  if (after === before) return { file, action: 'keep' };
  if (after === undefined) return { file, action: 'manual', lines: [`"mcpServers": { ${ENTRY} }`] };
  return {
    file,
    action: before === undefined ? 'create' : 'edit',
    text: (await conform(root, file, after, before)) ?? after,
  };
}

/** Undefined if the text cannot be edited safely. */
export function withServer(text: string): string | undefined {
  const file = ts.parseJsonText(SERVERS_FILE, text);
  const root = file.statements[0]?.expression;
  if (syntaxErrorOf(file) || text.includes('\uFFFD') || !root || !ts.isObjectLiteralExpression(root)) return undefined;
  const servers = (propertyOf(root, 'mcpServers') as ts.PropertyAssignment | undefined)?.initializer;
  if (!servers) return new Insertions(file).append(root, `"mcpServers": { ${ENTRY} }`).toString();
  if (!ts.isObjectLiteralExpression(servers)) return undefined;
  return propertyOf(servers, 'testwright') ? text : new Insertions(file).append(servers, ENTRY).toString();
}
