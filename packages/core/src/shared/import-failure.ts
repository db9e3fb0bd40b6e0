import { gistOf } from './errors.ts';
import { FileProblem } from './file-problem.ts';

const UNRESOLVED =
  /(?:Cannot find (?:module|package)|Failed to resolve (?:import|entry for package)|Failed to load url|Could not resolve) ['"]?([^\s'"]+)/;
const BROWSER_GLOBAL =
  /\b(window|document|self|navigator|location|(?:local|session)Storage|HTML\w*Element|customElements) is not defined/;

export const MOCKED_BY_SET_UP = 'a set-up file replaces it with a mock in every test.';

/** A source threw `message` when it was imported. */
export function importFailure(message: string): FileProblem {
  return new FileProblem('IMPORT_FAILED', `It cannot be imported: ${gistOf(message)}`, nextStepFor(message));
}

function nextStepFor(message: string): string {
  if (message === MOCKED_BY_SET_UP) return 'Move that mock into the test files that need it, or exclude the file.';
  const specifier = UNRESOLVED.exec(message)?.[1];
  if (specifier && /^([./]|[a-z]:[\\/]|file:)/i.test(specifier))
    return 'Correct that path, or make the file: run its build step, or copy its example.';
  if (specifier && /^([~#$]|@\/|virtual:)/.test(specifier))
    return "Give the test runner's config the alias or the plugin that provides it.";
  if (specifier) return "Install or build that package. If the name is an alias, add it to the test runner's config.";
  if (BROWSER_GLOBAL.test(message)) return 'Install jsdom, and make it the test environment.';
  if (/ERR_DLOPEN_DISABLED|loading addons is disabled/.test(message))
    return 'Set "allowAddons" if that native addon is harmless.';
  if (/Unknown file extension|invalid JS syntax/.test(message))
    return "Give the test runner's config a plugin for that kind of file. If a package imports it, list the package in `test.server.deps.inline`.";
  return 'Give it what it lacks in a set-up file of the tests, move that work into a function, or exclude the file.';
}
