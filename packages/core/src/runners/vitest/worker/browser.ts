// A test gets here only once it has run confined in Node. The page may still take another path, so it gets no network.
import type { DevEnvironment, HotPayload, Plugin, WebSocketServer } from 'vite';
import type { VitestProject } from './versions.ts';

const POLICY = "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:; form-action 'none'";

/** The first set-up file. */
export const BROWSER_CHECK_TEXT = `import { afterAll, afterEach } from 'vitest';
document.head.append(Object.assign(document.createElement('meta'), { httpEquiv: 'Content-Security-Policy', content: "${POLICY}" }));
const attempts = [];
document.addEventListener('securitypolicyviolation', ({ effectiveDirective, blockedURI }) => {
  if (effectiveDirective === 'connect-src') attempts.push(blockedURI);
});
// The event comes in a task of its own, and a message is one that no fake clock holds back.
const nextTask = () => new Promise((resolve) => {
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = resolve;
  port2.postMessage(0);
});
async function check() {
  await nextTask();
  const [address] = attempts.splice(0);
  if (address) throw new Error('it attempted a connection to ' + address);
}
afterEach(check);
afterAll(check);
`;

/** No window, and no picture or trace on disk. */
export const BROWSER_OPTIONS = { headless: true, ui: false, screenshotFailures: false, trace: 'off' };

/** Has the browser's server serve `texts`. */
export function prepareBrowser(project: VitestProject, texts: Record<string, string>): void {
  Object.assign(project.config.browser, BROWSER_OPTIONS, { trace: { mode: 'off' } });
  const pathOf = (id: string): string | undefined => {
    const path = id.replace(/\?.*/, '').replace(/^(\/@fs)?\/(?=\w:)|^\/@fs/, '');
    return [path, project.config.root + path].find((each) => each in texts);
  };
  const plugin: Plugin = {
    name: 'testwright:texts',
    enforce: 'pre',
    // The page may ask its own server, which a proxy would turn into a request to the developer's back end.
    configResolved: ({ server }) => void delete server.proxy,
    configureServer: (server) => withoutReloads(server.ws),
    resolveId: pathOf,
    load: (id) => texts[pathOf(id) ?? ''],
  };
  project.addBrowserPlugin?.(plugin);
}

/** Vite reloads the page once it has bundled a new package, and a run that is under way then never ends. */
function withoutReloads(socket: WebSocketServer): void {
  const send = socket.send.bind(socket) as (...args: unknown[]) => void;
  socket.send = (...args: unknown[]) => void ((args[0] as HotPayload).type === 'full-reload' || send(...args));
}

/** Has Vite find and bundle the packages that a test file needs, before the page asks for them. */
export async function bundlePackagesOf(project: VitestProject, testFile: string): Promise<void> {
  const client = project.browserVite?.()?.environments?.client as DevEnvironment | undefined;
  if (!client) return;
  const urls = new Set([`/@fs/${testFile.replace(/^\//, '')}`]);
  for (const url of urls) {
    // The run itself reports a module that does not compile.
    await client.transformRequest(url).catch(() => {});
    const imported = (await client.moduleGraph.getModuleByUrl(url))?.importedModules ?? [];
    for (const each of imported)
      if (each.file && !each.file.includes('/node_modules/') && !client.depsOptimizer?.isOptimizedDepFile(each.file))
        urls.add(each.url);
  }
  await Promise.all(Object.values(client.depsOptimizer?.metadata.discovered ?? {}).map(({ processing }) => processing));
}
