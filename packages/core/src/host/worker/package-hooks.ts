const HOOKS = ['beforeAll', 'beforeEach', 'afterEach', 'afterAll'];
const PACKAGE = /node_modules[\\/]((?:@[^\\/]+[\\/])?[^\\/]+)(?!.*node_modules)/;

export interface ModuleEvaluator {
  runExternalModule(url: string): Promise<unknown>;
  runInlinedModule(
    context: { __vite_ssr_import_meta__: { filename: string } },
    code: string,
    module: object,
  ): Promise<unknown>;
}

interface Registration {
  /** The module whose import caused it. */
  url: string;
  /** The package that made the call, which a later file may import by another way. */
  owner: string;
  repeat(): void;
}

/**
 * A package may add hooks while it loads, as Testing Library does to clean up after each test. Node loads it only once
 * in a worker, so those calls are repeated for each test file that imports it. Gives a function to call before each file.
 */
export function repeatPackageHooks(evaluator: ModuleEvaluator): () => void {
  const registrations: Registration[] = [];
  const inForce = new Set<Registration>();
  const loading = new Set<string>();

  for (const name of HOOKS.filter((each) => each in globalThis)) {
    const register = Reflect.get(globalThis, name) as (...args: unknown[]) => void;
    Reflect.set(globalThis, name, (...args: unknown[]) => {
      const url = [...loading].at(-1);
      const owner = url && callingPackage();
      if (url && owner) {
        const registration = { url, owner, repeat: () => register(...args) };
        registrations.push(registration);
        inForce.add(registration);
      }
      register(...args);
    });
  }

  const load = evaluator.runExternalModule.bind(evaluator);
  evaluator.runExternalModule = (url) => {
    for (const registration of registrations) {
      if (inForce.has(registration) || (registration.url !== url && registration.owner !== packageOf(url))) continue;
      inForce.add(registration);
      registration.repeat();
    }
    loading.add(url);
    return load(url).finally(() => loading.delete(url));
  };
  return () => inForce.clear();
}

/** Testwright's own frames, such as those of its stand-in for Jest's API, may lie between the package and the hook. */
function callingPackage(): string | undefined {
  const own = packageOf(import.meta.url);
  const callers = new Error().stack
    ?.split('\n')
    .slice(1)
    .map((frame) => packageOf(frame));
  return callers?.find((name) => name !== own);
}

/** The name of the package that a path or URL lies in. */
export function packageOf(location = ''): string | undefined {
  return PACKAGE.exec(location)?.[1]?.replace('\\', '/');
}
