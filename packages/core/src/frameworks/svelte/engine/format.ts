import { createRequire } from 'node:module';
import type { ts } from 'ts-morph';
import type { ComponentFormat, ComponentParts, Region } from '../../../shared/component-files.ts';
import { messageOf } from '../../../shared/errors.ts';
import { asTemplate, majorOf, refused, typeAliasesFor } from '../../templates/engine/outline.ts';
import { readTemplate, type Fragment, type Span } from './template.ts';

interface Script {
  content: Span;
  attributes: { name: string; value: true | { data: string }[] }[];
}

interface Root {
  module?: Script | null;
  instance?: Script | null;
  fragment: Fragment;
}

/** Styles may be in a language that only a preprocessor reads. */
const STYLES = /(?<=^\s*<style\b[^>]*>)[^]*?(?=<\/style>)/gm;

export const svelteFormat: ComponentFormat = {
  extension: '.svelte',
  testInfix: '.svelte',
  isLoadable: (root, plugins) =>
    plugins.some((name) => name.startsWith('vite-plugin-svelte')) && majorOf('svelte', root) >= 5,
  partsOf,
  declarators: /^\$(state|derived|effect|inspect|props|bindable|host)\b/,
};

function partsOf(path: string, text: string, typescript: typeof ts): ComponentParts {
  let root: Root;
  try {
    const compiler = createRequire(path)('svelte/compiler') as { parse(text: string, options: object): Root };
    root = compiler.parse(
      text.replace(STYLES, (styles) => ' '.repeat(styles.length)),
      { modern: true },
    );
  } catch (error) {
    return refused((error as { position?: number[] }).position?.[0] ?? 0, messageOf(error));
  }
  const scripts = [root.module, root.instance].filter((script) => script !== undefined && script !== null);
  const { regions, outline } = readTemplate(root.fragment, text);
  const isTyped = scripts.length === 0 || scripts.some((script) => attributeOf(script, 'lang') === 'ts');
  return {
    regions: [
      ...scripts.map((script): Region => ({
        start: script.content.start,
        end: script.content.end,
        kind: script === root.module ? 'module' : 'instance',
      })),
      ...regions,
    ],
    isTyped,
    epilogue: `${defaultExportOf(root.instance, text, isTyped, typescript)}\n${asTemplate(outline)}`,
  };
}

function attributeOf({ attributes }: Script, wanted: string): string | undefined {
  const value = attributes.find(({ name }) => name === wanted)?.value;
  return Array.isArray(value) ? value[0]?.data : undefined;
}

/** Gives the component the types of its props, so that a test is checked as svelte-check would check it. */
function defaultExportOf(instance: Root['instance'], text: string, isTyped: boolean, typescript: typeof ts): string {
  const code = instance ? text.slice(instance.content.start, instance.content.end) : '';
  const name = isTyped ? 'instance.ts' : 'instance.js';
  const declaration = typescript
    .createSourceFile(name, code, typescript.ScriptTarget.Latest, true)
    .statements.filter(typescript.isVariableStatement)
    .flatMap(({ declarationList }) => [...declarationList.declarations])
    .find(({ initializer }) => initializer?.getText() === '$props()');
  const written = declaration && (declaration.type ?? typescript.getJSDocType(declaration));
  const props = written?.getText().replace(/^\s*\*/gm, '') ?? 'any';
  const type = `import('svelte').Component<${props}>`;
  if (!isTyped) return `export default /** @type {${type}} */ ({});`;
  return `${typeAliasesFor(instance && attributeOf(instance, 'generics'), typescript)}export default {} as ${type};`;
}
