import type { Region } from '../../../shared/component-files.ts';
import { asAttribute, asChild, asFlag, asSlot, asText } from '../../templates/engine/outline.ts';

interface Expression {
  content: string;
  loc: { start: { offset: number }; end: { offset: number } };
}

/** An attribute, or with `exp` or `arg` a directive. */
interface Prop {
  name: string;
  exp?: Expression;
  arg?: Expression;
  value?: Expression;
  modifiers?: (string | Expression)[];
}

/** The little of the compiler's tree that is needed here. */
export interface TemplateNode {
  tag?: string;
  props?: Prop[];
  children?: TemplateNode[];
  content?: string | Expression;
}

const KEYS = new Map(
  Object.entries({
    enter: 'Enter',
    esc: 'Escape',
    escape: 'Escape',
    tab: 'Tab',
    delete: 'Delete',
    space: ' ',
    up: 'ArrowUp',
    down: 'ArrowDown',
    left: 'ArrowLeft',
    right: 'ArrowRight',
  }),
);
const LOOP = /^\s*\(?([^]*?)\)?\s+(?:in|of)\s+(?=\S)/;
/** A handler that is named, and not called. With a probe around it, the compiler would take it for a call. */
const NAMED_HANDLER = /^\s*[\w$]+(\??\.[\w$]+|\[[^\]]*\])*\s*$/;

export function camelCase(name: string): string {
  return name.replace(/-(\w)/g, (_, letter: string) => letter.toUpperCase());
}

export function listenerOf(event: string): string {
  return camelCase(`on-${event}`);
}

/** The expressions of a template that may get mutants, and the template as statements. */
export function readTemplate(root: TemplateNode, text: string): { regions: Region[]; outline: string } {
  const regions: Region[] = [];

  /** `skipped` characters at the start are no part of the expression. */
  function codeOf({ content, loc }: Expression, kind?: Region['kind'], skipped = 0): string {
    const [start, end] = [loc.start.offset, loc.end.offset];
    // An entity would shift the positions.
    if (kind && text.slice(start, end) === content && text[start - 1] !== '=')
      regions.push({ start: start + skipped, end, kind });
    return `(${content.slice(skipped)}\n)`;
  }

  function outlineOf({ tag = '', props = [], children = [], content }: TemplateNode): string {
    if (typeof content === 'object') return asText(codeOf(content, 'value'));
    const component = /^[A-Z]\w*$|^[a-z]\w*(-\w+)+$/.test(tag) ? camelCase(`-${tag}`) : undefined;
    const passed: [string, string][] = [];
    const [heads, own]: [string[], string[]] = [[], []];
    for (const { name, exp, arg, modifiers = [] } of props) {
      if (!exp?.content.trim()) continue;
      // The keys that a test may press are the strings in the source.
      const keys = modifiers.flatMap((each) => KEYS.get(typeof each === 'string' ? each : each.content) ?? []);
      if (arg?.content.startsWith('key')) own.push(...keys.map((key) => `$event.key === '${key}';`));
      const loop = name === 'for' && LOOP.exec(exp.content);
      if (loop) heads.push(loopOver(codeOf(exp, 'value', loop[0].length), loop[1]!));
      else if (/^(if|else-if|show)$/.test(name)) own.push(asFlag(codeOf(exp, 'condition')));
      else if (name === 'on') own.push(NAMED_HANDLER.test(exp.content) ? `${codeOf(exp)}();` : `{ ${handlerOf(exp)} }`);
      else if (name === 'model') own.push(`${codeOf(exp)};`);
      else if (/^(text|html)$/.test(name)) own.push(asText(codeOf(exp, 'value')));
      else if (name === 'bind' && !/^(key|ref|is)$/.test(arg?.content ?? '')) {
        const code = codeOf(exp, 'value');
        if (component && arg) passed.push([camelCase(arg.content), code]);
        else own.push(arg ? asAttribute(arg.content, code) : `${code};`);
      }
    }
    if (component) own.push(asChild(component, passed));
    if (tag === 'slot') own.push(asSlot(props.find(({ name }) => name === 'name')?.value?.content ?? 'default'));
    const body = [...own, ...children.map(outlineOf)].filter(Boolean).join('\n');
    return heads.reduce((inner, head) => `${head} {\n${inner}\n}`, body);
  }

  function handlerOf(handler: Expression): string {
    codeOf(handler, 'value');
    return `${handler.content}\n`;
  }

  return { regions, outline: outlineOf({ children: root.children }) };
}

function loopOver(source: string, aliases: string): string {
  const item = /^\s*(\{[^]*\}|\[[^]*\]|[^,]*)/.exec(aliases)![1]!;
  return `for (const ${item} of ${source})`;
}
