import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ancestorsOf } from './paths.ts';

export interface Manifest {
  name?: string;
  type?: string;
  version?: string;
  jest?: unknown;
  scripts?: Record<string, string>;
  dependencies?: Record<string, string>;
  devDependencies?: Record<string, string>;
  peerDependencies?: Record<string, string>;
}

/** A broken manifest is left for the tools that need it to report. */
export function manifestIn(folder: string): Manifest {
  try {
    return JSON.parse(new TextDecoder().decode(readFileSync(join(folder, 'package.json')))) as Manifest;
  } catch {
    return {};
  }
}

/** The package `name` leaves it to the project to supply the package `peer`. */
export function hasPeer(name: string, peer: string, from: string): boolean {
  return ancestorsOf(dirname(from)).some(
    (folder) => manifestIn(join(folder, 'node_modules', name)).peerDependencies?.[peer] !== undefined,
  );
}

export function isInstalled(name: string, from: string): boolean {
  return ancestorsOf(dirname(from)).some((folder) => existsSync(join(folder, 'node_modules', name, 'package.json')));
}
