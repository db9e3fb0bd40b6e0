import type { Toolchain } from '../../toolchain.ts';

/** Removes secrets, and the project's place on this machine, which diagnostics tend to name. */
export function scrubberFor({ project, secrets }: Toolchain): (text: string) => string {
  const folders = [project.root, project.host.workspaceRoot].map((folder) => `${folder}/`);
  return (text) => folders.reduce((scrubbed, folder) => scrubbed.replaceAll(folder, './'), secrets.redact(text));
}
