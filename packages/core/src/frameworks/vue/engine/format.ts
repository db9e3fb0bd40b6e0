import { createRequire } from 'node:module';
import type { ts } from 'ts-morph';
import type { ComponentFormat, ComponentParts, Region } from '../../../shared/component-files.ts';
import { messageOf } from '../../../shared/errors.ts';
import { asTemplate, majorOf, refused, typeAliasesFor } from '../../templates/engine/outline.ts';
import { readTemplate, type TemplateNode } from './template.ts';

interface Block {
  loc: { start: { offset: number }; end: { offset: number } };
  content: string;
  lang?: string;
  src?: string;
  attrs: Record<string, string | true>;
}

interface Parsed {
  descriptor: { script: Block | null; scriptSetup: Block | null; template: (Block & { ast?: TemplateNode }) | null };
  errors: { message: string; loc?: Block['loc'] }[];
}

export const vueFormat: ComponentFormat = {
  extension: '.vue',
  isLoadable: (root, plugins) => plugins.includes('vite:vue') && majorOf('vue', root) >= 3,
  partsOf,
  macros: /^(define(Props|Emits|Model|Options|Slots|Page|PageMeta)|withDefaults)$/,
  // The compiler decodes entities in an expression before it parses it.
  escape: (code) => code.replace(/[&"'}]/g, (character) => `&#${character.charCodeAt(0)};`),
  unbind: (compiled, name) => compiled.replaceAll(`_ctx.${name}`, name),
};

function partsOf(path: string, text: string, typescript: typeof ts): ComponentParts {
  let parsed: Parsed;
  try {
    const compiler = createRequire(path)('vue/compiler-sfc') as { parse(text: string, options: object): Parsed };
    // Under its own name, the file's tree would be cached and then changed by the project's Vite plugin.
    parsed = compiler.parse(text, { filename: `${path}?parts`, sourceMap: false });
  } catch (error) {
    return refused(0, messageOf(error));
  }
  const [error] = parsed.errors;
  if (error) return refused(error.loc?.start.offset ?? 0, error.message);

  const { script, scriptSetup, template } = parsed.descriptor;
  const blocks = [script, scriptSetup].filter((block) => block !== null);
  // The plugin serves any other block as a module of its own, which has no probe.
  if ([...blocks, template].some((block) => block?.src) || blocks.some(({ lang = 'js' }) => !/^[jt]s$/.test(lang)))
    return { regions: [], isTyped: true, epilogue: 'export default {} as any;' };
  const scripts = blocks.map((block): Region => ({
    start: block.loc.start.offset,
    end: block.loc.end.offset,
    kind: block === script ? 'module' : 'instance',
  }));
  const markup = template?.ast && (template.lang ?? 'html') === 'html' ? readTemplate(template.ast, text) : undefined;
  const isTyped = blocks.every(({ lang }) => lang === 'ts');
  const exported = script && !scriptSetup ? '' : defaultExportOf(scriptSetup, typescript);
  return {
    regions: [...scripts, ...(markup?.regions ?? [])],
    isTyped,
    epilogue: `${exported}\n${asTemplate(markup?.outline ?? '')}`,
  };
}

/** Gives the component the types of its props, so that a test is checked as vue-tsc would check it. */
function defaultExportOf(setup: Block | null, typescript: typeof ts): string {
  const file = typescript.createSourceFile('setup.ts', setup?.content ?? '', typescript.ScriptTarget.Latest, true);
  const calls: ts.CallExpression[] = [];
  const visit = (node: ts.Node): void => {
    if (typescript.isCallExpression(node)) calls.push(node);
    typescript.forEachChild(node, visit);
  };
  visit(file);
  const named = (name: string): ts.CallExpression[] => calls.filter(({ expression }) => expression.getText() === name);
  const [props] = named('defineProps');
  if (setup && setup.lang !== 'ts') return 'export default /** @type {any} */ ({});';
  const models = named('defineModel').map(({ arguments: [name], typeArguments }) => {
    const key = name && typescript.isStringLiteral(name) ? name.getText() : 'modelValue';
    return `${key}?: ${typeArguments?.[0]?.getText() ?? 'any'}`;
  });
  const type = [
    props ? (props.typeArguments?.[0]?.getText() ?? 'Record<string, any>') : '{}',
    `{ ${models.join('; ')} }`,
  ];
  const generic = typeAliasesFor(setup?.attrs.generic, typescript);
  const listeners = '{ [name: `on${string}`]: unknown }';
  return `${generic}export default {} as new () => { $props: (${type.join(') & (')}) & ${listeners} };`;
}
