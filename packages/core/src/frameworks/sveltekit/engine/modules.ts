// The modules of SvelteKit that work only inside a running application, or that hold this machine's variables.
import type { ts } from 'ts-morph';
import { NO_REPLACEMENTS, type Replacements } from '../../../engine/analysis/replacements.ts';
import { constant } from '../../../engine/analysis/scenario-shapes.ts';
import type { DetectionContext } from '../../../engine/seams/framework.ts';
import { ANY, type MockTarget } from '../../../shared/facts.ts';
import { isInstalled } from '../../../shared/manifest.ts';
import { isJavaScript } from '../../../shared/paths.ts';
import { printEntries, printString } from '../../../shared/print/literals.ts';
import { componentOf } from '../../../shared/syntax/components.ts';
import { importedNames } from '../../../shared/syntax/names.ts';
import { apiClientMocks } from '../../templates/engine/api-clients.ts';

const LIFECYCLE = /^((before|after|on)Navigate|disableScrollHandling)$/;

/** Calls a form's own submit function, and sends nothing. */
function enhanceFor(file: ts.SourceFile): string {
  const isTyped = componentOf(file)?.isTyped ?? !isJavaScript(file.fileName);
  const parameters = isTyped
    ? 'form: HTMLFormElement, submit?: (input: object) => unknown'
    : '/** @type {HTMLFormElement} */ form, /** @type {Function=} */ submit';
  return `(${parameters}) => form.addEventListener('submit', (event) => { event.preventDefault(); submit?.({ formElement: form, formData: new FormData(form), cancel: () => {} }); })`;
}

function valueOfVariable(name: string): string {
  const sample = /(UR[LI]|ORIGIN|ENDPOINT|BASE)$/.test(name)
    ? 'https://example.com'
    : `example-${name.toLowerCase().replaceAll('_', '-')}`;
  return printString(sample);
}

export function replacementsFor({ loaded, table, found }: DetectionContext): Replacements {
  const targets = new Map<string, MockTarget>();
  for (const file of loaded)
    for (const [local, { specifier, name }] of importedNames(file)) {
      const add = (inert?: string): void => {
        const calls = [{ parameters: [], returns: constant(table, undefined) }];
        const shape = inert ? ANY : table.add({ kind: 'object', fields: [], calls, producers: [] });
        const module = { specifier, via: 'import' as const, needsOriginal: specifier === '$app/forms' };
        targets.set(`${specifier} ${name}`, { name: `${name}Mock`, module, path: [name], inert, shape });
      };
      if (name === '*') continue;
      if (specifier === '$app/navigation') add(LIFECYCLE.test(name) ? '() => {}' : undefined);
      else if (specifier === '$app/forms' && name === 'enhance') add(enhanceFor(loaded[0]!));
      else if (specifier.startsWith('$env/static/')) add(valueOfVariable(name));
      else if (specifier.startsWith('$env/dynamic/')) {
        const reads = loaded.flatMap(({ text }) => [...text.matchAll(new RegExp(`\\b${local}\\.([A-Z]\\w*)`, 'g'))]);
        add(printEntries([...new Set(reads.map(([, key]) => key!))].map((key) => [key, valueOfVariable(key)])));
      }
    }
  const file = loaded[0]!;
  const isOfRoute = file.fileName.includes('/src/routes/') && isInstalled('@sveltejs/kit', file.fileName);
  const callsApi =
    isOfRoute ||
    file.fileName.endsWith('.svelte') ||
    found.some(({ subject }) => subject.titles[0] === 'actions' && file.text.includes('@sveltejs/kit'));
  const clients = callsApi ? apiClientMocks(table, loaded) : NO_REPLACEMENTS;
  return { ...clients, targets: [...targets.values(), ...clients.targets] };
}
