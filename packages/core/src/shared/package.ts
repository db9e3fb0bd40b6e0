/** An entry of the built package. All bundled code lies in one folder, so any chunk can find its siblings. */
export function bundledFile(name: string): URL {
  return new URL(`./${name}.js`, import.meta.url);
}
