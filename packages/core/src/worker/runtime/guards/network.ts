import dgram from 'node:dgram';
import dns from 'node:dns';
import net from 'node:net';
import { observe, refuse } from './attempts.ts';
import { forbid, intercept } from './patch.ts';

const LOOPBACK = '127.0.0.1';
const LOOPBACK_NAMES = new Set<unknown>([LOOPBACK, 'localhost', undefined]);

/** Refuses all networking, except that a test may start a loopback server on a free port and talk to it. */
export function guardNetwork(): void {
  const servers = new Set<net.Server>();
  const isOwnPort = (port: unknown): boolean =>
    [...servers].some((server) => (server.address() as net.AddressInfo | null)?.port === Number(port));

  intercept(net.Server.prototype, /^listen$/, (_, args, server) => {
    const [first] = args;
    const port = typeof first === 'object' && first !== null ? (first as net.ListenOptions).port : first;
    if (port !== 0) refuse('listening on a fixed port or a socket');
    // Binding at once keeps `address()` available right after `listen(0)`, which a host name would defer.
    const handle = (net as unknown as NetInternals)._createServerHandle(LOOPBACK, 0, 4);
    args.splice(0, args.length, handle, ...args.filter((arg) => typeof arg === 'function'));
    servers.add(server as net.Server);
    (server as net.Server).once('close', () => servers.delete(server as net.Server));
  });

  intercept(net.Socket.prototype, /^connect$/, (_, args) => {
    const [first, second] = Array.isArray(args[0]) ? (args[0] as unknown[]) : args;
    const target =
      typeof first === 'object'
        ? (first as Record<string, unknown>)
        : { port: first, host: typeof second === 'string' ? second : undefined };
    if (target.path || !LOOPBACK_NAMES.has(target.host) || !isOwnPort(target.port)) refuse('a network connection');
    // `localhost` may resolve to another address, where the same port belongs to someone else.
    if (typeof first === 'object') target.host = LOOPBACK;
    else args.splice(0, typeof second === 'string' ? 2 : 1, first, LOOPBACK);
  });

  // It connects only after a wait, when the stack no longer shows who asked.
  intercept(globalThis, /^fetch$/, (_, [target]) => {
    const url = String((target as Request | undefined)?.url ?? target);
    const isLocal = /^(data|blob):/.test(url) || (URL.canParse(url) && isOwnPort(new URL(url).port));
    if (!isLocal) observe('a network connection');
  });

  forbid(dgram.Socket.prototype, 'dgram', /^(bind|connect|send)$/);
  for (const api of [dns, dns.promises, dns.Resolver.prototype, dns.promises.Resolver.prototype]) {
    forbid(api, 'dns', /^(lookup|resolve|reverse)/);
  }
}

interface NetInternals {
  _createServerHandle(address: string, port: number, family: number): object;
}
