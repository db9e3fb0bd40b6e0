import { posix } from 'node:path';
import { ts } from 'ts-morph';
import { NO_REPLACEMENTS, type Replacements } from '../../../engine/analysis/replacements.ts';
import { record } from '../../../engine/analysis/scenario-shapes.ts';
import { blank, type ValueUsage } from '../../../engine/analysis/usage-reader.ts';
import type { DetectionContext, Detector } from '../../../engine/seams/framework.ts';
import { ANY, type MockTarget } from '../../../shared/facts.ts';
import type { Field } from '../../../shared/field.ts';
import { manifestIn } from '../../../shared/manifest.ts';
import { ancestorsOf, projectRootOf, relativePath } from '../../../shared/paths.ts';
import { printString } from '../../../shared/print/literals.ts';
import { imported, type Import } from '../../../shared/program.ts';
import { componentOf } from '../../../shared/syntax/components.ts';
import { importedNames } from '../../../shared/syntax/names.ts';
import { componentFields, domDetailsOf, startsTimers } from '../../dom/engine/scenarios.ts';
import { addressFields, routeOf } from '../../sveltekit/engine/address.ts';
import { ComponentUsage } from '../../templates/engine/usage.ts';
import { TESTING_LIBRARY, type AppState, type SvelteDetails } from '../scenario.ts';
import { svelteFormat } from './format.ts';
import { propsOf } from './props.ts';

/** The entries that mounting a component loads, whatever it imports itself. */
const ALWAYS_LOADED = ['svelte', 'svelte/internal/init-operations'];

const fromLibrary = (name: string): Import => ({ from: TESTING_LIBRARY, name, local: name });

export function isSvelteComponent(file: ts.SourceFile): boolean {
  return componentOf(file)?.format === svelteFormat;
}

export function detectorFor(context: DetectionContext): Detector {
  const { table, loaded, program } = context;
  const file = loaded[0]!;
  return {
    detect({ declaration }) {
      if (declaration !== file || !isSvelteComponent(file)) return undefined;
      const { shape, isGuessed } = propsOf(table, file);
      const { states, fields } = appStateOf(context);
      const lifecycle = {
        remembers: /\$effect\b/.test(file.text) && /\$props\b/.test(file.text),
        cleansUp: /\bonDestroy\b|\breturn \(\) =>/.test(file.text),
        startsTimers: startsTimers(file.text),
        source: file.text,
      };
      const stateImports = states.map(({ name, isStore }) => ({
        from: isStore ? '$app/stores' : '$app/state',
        name,
        local: name,
      }));
      return {
        kind: 'component',
        code: file,
        scenario: record(table, [...componentFields(table, shape, lifecycle), ...fields]),
        collaborators: [...['render', 'cleanup', 'fireEvent'].map(fromLibrary), ...stateImports].map(imported),
        needs: {
          packages: [TESTING_LIBRARY],
          dom: true,
          imports: ['render', 'screen', 'fireEvent', 'waitFor'].map(fromLibrary),
          cleanUps: [fromLibrary('cleanup')],
        },
        details: {
          ...domDetailsOf(loaded),
          states,
          route: routeOf(file.fileName),
          isGuessed,
          animates: loaded.some((each) => /\s(transition|in|out|animate):\w/.test(componentOf(each)?.text ?? '')),
          isChecked: Boolean(program.getCompilerOptions().checkJs),
        } satisfies SvelteDetails,
      };
    },
    replacements: () =>
      isSvelteComponent(file) && !context.conditions.includes('browser') ? clientBuild(loaded) : NO_REPLACEMENTS,
  };
}

/** Unless the config resolves for a browser, `svelte` is the build for servers, which cannot mount anything. */
function clientBuild(loaded: ts.SourceFile[]): Replacements {
  const folder = posix.dirname(loaded[0]!.fileName);
  const home = ancestorsOf(folder)
    .map((each) => posix.join(each, 'node_modules/svelte'))
    .find((each) => manifestIn(each).version);
  if (!home) return NO_REPLACEMENTS;
  const { exports = {} } = manifestIn(home) as { exports?: Record<string, { browser?: string }> };
  const used = loaded.flatMap((file) => [...importedNames(file).values()].map(({ specifier }) => specifier));
  const targets = Object.entries(exports).flatMap(([entry, { browser }]): MockTarget[] => {
    const specifier = posix.join('svelte', entry);
    if (!browser || !(ALWAYS_LOADED.includes(specifier) || used.includes(specifier))) return [];
    const path = `/${relativePath(projectRootOf(folder), posix.join(home, browser))}`;
    const module = { specifier, via: 'import' as const, needsOriginal: false };
    return [{ name: specifier, module, path: [], inert: `vi.importActual(${printString(path)})`, shape: ANY }];
  });
  return { ...NO_REPLACEMENTS, targets };
}

/** What the component and those inside it read of SvelteKit's `page` and `navigating`. */
function appStateOf({ table, loaded }: DetectionContext): { states: AppState[]; fields: Field[] } {
  const reader = new ComponentUsage(table);
  const usages = new Map<AppState['name'], ValueUsage>();
  const found = new Map<string, Omit<AppState, 'readsUrl'>>();
  for (const file of loaded)
    for (const [local, { specifier, name }] of importedNames(file)) {
      if (!/^\$app\/(state|stores)$/.test(specifier) || (name !== 'page' && name !== 'navigating')) continue;
      const isStore = specifier === '$app/stores';
      const reference = isStore ? `$${local}` : local;
      const members = [
        ...(found.get(`${specifier} ${name}`)?.members ?? []),
        ...reader.readProp(file, reference).members.keys(),
      ];
      found.set(`${specifier} ${name}`, { name, isStore, members });
      usages.set(name, reader.readProp(file, reference, usages.get(name) ?? blank()));
    }
  const url = usages.get('page')?.members.get('url');
  const fields = [...usages].map(([name, usage]) => ({
    name,
    shape: record(
      table,
      reader.fieldsFor(usage).filter((field) => field.name !== 'url'),
    ),
  }));
  return {
    states: [...found.values()],
    fields: [...fields, ...addressFields(table, reader, url, loaded[0]!)],
  };
}
