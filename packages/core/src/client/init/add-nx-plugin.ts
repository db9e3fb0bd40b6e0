import { ts } from 'ts-morph';
import { contains, syntaxErrorOf } from '../../shared/syntax/nodes.ts';
import { NX_PLUGIN } from './names.ts';
import { Insertions, propertyOf, type Edited } from './source-edits.ts';

/** Adds the plugin to nx.json. Nx's own helpers would drop the file's comments. */
export function addNxPlugin(text: string): Edited {
  const file = ts.parseJsonText('nx.json', text);
  const root = file.statements[0]?.expression;
  if (syntaxErrorOf(file) || !root || !ts.isObjectLiteralExpression(root)) return undefined;
  const [plugins, base] = ['plugins', 'extends'].map(
    (key) => (propertyOf(root, key) as ts.PropertyAssignment | undefined)?.initializer,
  );
  if (plugins && contains(plugins, (node) => ts.isStringLiteral(node) && node.text === NX_PLUGIN)) return text;
  const entry = JSON.stringify(NX_PLUGIN);
  if (plugins)
    return ts.isArrayLiteralExpression(plugins) ? new Insertions(file).append(plugins, entry).toString() : undefined;
  // A list here would replace that of the file which this one extends. Nx's presets have none.
  if (base && !base.getText(file).startsWith('"nx/presets/')) return undefined;
  return new Insertions(file).append(root, `"plugins": [${entry}]`).toString();
}
