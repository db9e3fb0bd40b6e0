// A template as statements that are analysed and never run. They show what it does with each value.
import { createRequire } from 'node:module';
import type { ts } from 'ts-morph';
import type { ComponentParts } from '../../../shared/component-files.ts';

/** The function in a component's epilogue that stands for its template. */
export const TEMPLATE = '$$template';
/** `$$child(Card, { title })` stands for a use of another component. */
export const CHILD = '$$child';
/** `$$flag(busy)` stands for a value of which only the truth matters. */
export const FLAG = '$$flag';
/** `$$slot('footer')` stands for a place that a parent fills. */
export const SLOT = '$$slot';

const FLAG_ATTRIBUTES = /^(disabled|checked|hidden|open|required|readonly|selected|multiple)$/i;

export const asText = (code: string): string => `\`\${${code}}\`;`;
export const asFlag = (code: string): string => `${FLAG}(${code});`;
export const asAttribute = (name: string, code: string): string => (FLAG_ATTRIBUTES.test(name) ? asFlag : asText)(code);
export const asSlot = (name: string): string => `${SLOT}(${JSON.stringify(name)});`;

export function asChild(component: string, props: [name: string, code: string][]): string {
  return `${CHILD}(${component}, { ${props.map(([name, code]) => `${JSON.stringify(name)}: ${code}`).join(', ')} });`;
}

export function asTemplate(statements: string): string {
  return `async function ${TEMPLATE}() {\n${statements}\n}`;
}

/** The major version of a package as the project at `root` has it, or 0. */
export function majorOf(name: string, root: string): number {
  try {
    return Number.parseInt((createRequire(`${root}/`)(`${name}/package.json`) as { version: string }).version);
  } catch {
    return 0;
  }
}

/** For a file that the framework's compiler refuses, or for which the project has none. */
export function refused(position: number, message: string): ComponentParts {
  const error = { position, message: message.split('\n')[0]! };
  return { regions: [], isTyped: true, epilogue: 'export default {} as any;', error };
}

/** A generic component is tested with the widest type that each of its type `parameters` allows. */
export function typeAliasesFor(parameters: unknown, typescript: typeof ts): string {
  if (typeof parameters !== 'string') return '';
  const file = typescript.createSourceFile('a.ts', `type A<${parameters}> = 0`, typescript.ScriptTarget.Latest, true);
  const { typeParameters = [] } = file.statements[0] as ts.TypeAliasDeclaration;
  return typeParameters
    .map(({ name, constraint }) => `type ${name.text} = ${constraint?.getText() ?? 'string'};`)
    .join('');
}
