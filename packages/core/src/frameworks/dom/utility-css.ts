import { isInstalled } from '../../shared/manifest.ts';

/** The class names of the project that holds `path` say how elements look, and not what they are. */
export function usesUtilityCss(path: string): boolean {
  return ['tailwindcss', 'unocss'].some((name) => isInstalled(name, path));
}
