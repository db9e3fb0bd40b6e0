import { ts } from 'ts-morph';
import { parse, walk } from '../../shared/syntax/nodes.ts';

/** Babel and SWC take JSX in a `.js` file, and Vite does not. Gives the code with its JSX compiled, if it has any. */
export function withoutJsx(path: string, code: string): string {
  let hasJsx = false;
  walk(parse(path, code), (node) => {
    hasJsx ||= ts.isJsxElement(node) || ts.isJsxSelfClosingElement(node) || ts.isJsxFragment(node);
  });
  if (!hasJsx) return code;
  const compilerOptions = { jsx: ts.JsxEmit.ReactJSX, module: ts.ModuleKind.Preserve, target: ts.ScriptTarget.ESNext };
  return ts.transpileModule(code, { fileName: path, compilerOptions }).outputText;
}
