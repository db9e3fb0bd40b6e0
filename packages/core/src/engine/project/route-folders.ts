import { posix } from 'node:path';
import { manifestIn } from '../../shared/manifest.ts';
import { ancestorsOf, isWithin, relativePath, slash } from '../../shared/paths.ts';

/** By package, the folders in which it takes every file for a route or a plugin, and so would ship or run a test. */
const ROUTE_FOLDERS: [packages: RegExp, folders: RegExp][] = [
  [/^(next|astro|gatsby|vite-plugin-pages|unplugin-vue-router|@generouted\/.+)$/, /^(src\/)?pages(?=\/)/],
  [/^gatsby$/, /^src\/api(?=\/)/],
  [/^nuxt3?$/, /^((app|src)\/)?(pages|layouts|middleware|plugins|modules|server|store)(?=\/)/],
  [/^nitro(pack)?$/, /^(server\/)?(api|routes|middleware|plugins|tasks)(?=\/)/],
  [/^(@remix-run\/dev|@react-router\/fs-routes|remix-flat-routes|honox)$/, /^app\/routes(?=\/)/],
  [/^(@tanstack\/(router-[\w-]+|(\w+-)?start)|@solidjs\/start)$/, /^(src|app)\/routes(?=\/)/],
  [/^expo-router$/, /^(src\/)?app(?=\/)/],
  [/^@sveltejs\/kit$/, /^src\/params(?=\/)/],
  [/^(@fastify\/autoload|fastify-autoload)$/, /^(src\/)?(routes|plugins)(?=\/)/],
  [/^(vercel|@vercel\/node)$/, /^api(?=\/)/],
  [/^(netlify-cli|@netlify\/functions)$/, /^netlify\/(edge-)?functions(?=\/)/],
];

/** Gives the route folder that a path of the project at `root` is in, if any. */
export function routeFolderFinder(root: string, workspaceRoot: string): (path: string) => string | undefined {
  const packages = ancestorsOf(root)
    .filter((folder) => isWithin(workspaceRoot, slash(folder)))
    .map(manifestIn)
    .flatMap(({ dependencies, devDependencies }) => Object.keys({ ...dependencies, ...devDependencies }));
  const patterns = ROUTE_FOLDERS.filter(([names]) => packages.some((name) => names.test(name)));
  return (path) => {
    const [folder] = patterns.flatMap(([, folders]) => folders.exec(relativePath(root, path))?.[0] ?? []);
    return folder && posix.join(root, folder);
  };
}
