import type { Region } from '../../../shared/component-files.ts';
import { asAttribute, asChild, asFlag, asText } from '../../templates/engine/outline.ts';

export interface Span {
  start: number;
  end: number;
}

export interface Fragment {
  nodes: TemplateNode[];
}

interface Expression extends Span {
  type: string;
  /** Of a call. */
  arguments?: Expression[];
  /** Of an optional chain. */
  expression?: Expression;
}

/** The little of the compiler's tree that is needed here: blocks, tags, elements and their attributes. */
interface TemplateNode {
  type: string;
  name?: string;
  expression?: Expression | null;
  test?: Expression;
  context?: Span | null;
  declaration?: { declarations: { id: Span; init: Expression }[] };
  attributes?: TemplateNode[];
  value?: unknown;
}

/** `$$render(children())` stands for a snippet that is rendered. */
export const RENDER = '$$render';
const FRAGMENTS = ['fragment', 'consequent', 'alternate', 'body', 'fallback', 'pending', 'then', 'catch'];

/** The expressions of a template that may get mutants, and the template as statements. */
export function readTemplate(root: Fragment, text: string): { regions: Region[]; outline: string } {
  const regions: Region[] = [];
  const textOf = ({ start, end }: Span): string => text.slice(start, end);

  function codeOf(expression: Span, kind?: Region['kind']): string {
    if (kind) regions.push({ start: expression.start, end: expression.end, kind });
    return `(${textOf(expression)})`;
  }

  function outlineOf(node: TemplateNode): string {
    const { type, expression, test, context, declaration } = node;
    const inner = FRAGMENTS.flatMap((key) => (Reflect.get(node, key) as Fragment | null)?.nodes ?? [])
      .map(outlineOf)
      .filter(Boolean)
      .join('\n');
    switch (type) {
      case 'IfBlock':
        return `{ ${asFlag(codeOf(test!, 'condition'))}\n${inner}\n}`;
      case 'EachBlock':
        return `for (const ${context ? textOf(context) : '_'} of ${codeOf(expression!, 'value')}) {\n${inner}\n}`;
      case 'AwaitBlock':
        return `{ const ${node.value ? textOf(node.value as Span) : '_'} = await ${codeOf(expression!, 'value')};\n${inner}\n}`;
      case 'ExpressionTag':
      case 'HtmlTag':
        return asText(codeOf(expression!, 'value'));
      case 'ConstTag':
        return declaration!.declarations
          .map(({ id, init }) => `const ${textOf(id)} = ${codeOf(init, 'value')};`)
          .join('');
      case 'RenderTag':
        // The call itself must stay a call.
        for (const argument of (expression!.expression ?? expression!).arguments ?? []) codeOf(argument, 'value');
        return `${RENDER}${codeOf(expression!)};`;
      default:
        return [attributesOf(node), inner && `{\n${inner}\n}`].filter(Boolean).join('\n');
    }
  }

  function attributesOf({ type, name: tag, attributes = [] }: TemplateNode): string {
    const passed: [string, string][] = [];
    const own = attributes.flatMap(({ type: kind, name = '', expression, value }): string[] => {
      if (kind === 'ClassDirective') return [asFlag(codeOf(expression!, 'value'))];
      if (kind === 'BindDirective') return [`${codeOf(expression!)};`];
      if (kind === 'OnDirective' && expression) return [`${codeOf(expression, 'value')}();`];
      if (expression) return [`${codeOf(expression, 'value')};`];
      const parts = [value ?? []].flat() as TemplateNode[];
      return parts.flatMap((part) => {
        if (!part.expression) return [];
        const code = codeOf(part.expression, 'value');
        if (parts.length > 1) return [asText(code)];
        if (type !== 'Component') return [name.startsWith('on') ? `${code}();` : asAttribute(name, code)];
        passed.push([name, code]);
        return [];
      });
    });
    return [...own, ...(type === 'Component' ? [asChild(tag!, passed)] : [])].join('\n');
  }

  return { regions, outline: root.nodes.map(outlineOf).filter(Boolean).join('\n') };
}
