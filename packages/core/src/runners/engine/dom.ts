import { isInstalled } from '../../shared/manifest.ts';

/** The host's environments load one of these packages. */
export function domPackagesFor(source: string): string[] {
  return [isInstalled('happy-dom', source) ? 'happy-dom' : 'jsdom'];
}
