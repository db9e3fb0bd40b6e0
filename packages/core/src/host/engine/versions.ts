/** The minor versions whose private parts CI has run against. `.ci/run` and the end-to-end set-up install these. */
export const HOST_VERSIONS = ['4.1', '5.1'];

export function canHost(version: string): boolean {
  return HOST_VERSIONS.includes(/^(\d+\.\d+)\.\d+$/.exec(version)?.[1] ?? '');
}
