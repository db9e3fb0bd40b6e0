// The engine's own process. Vitest's API changes the environment, the exit code and the signal handlers of whichever
// process uses it, and analysis blocks the thread, so none of that happens in the caller's.
import module from 'node:module';
import pLimit from 'p-limit';
import { Session } from '../../engine/session.ts';
import { messageOf, TestwrightError } from '../../shared/errors.ts';
import type { FromEngine, ToEngine } from '../../shared/messages.ts';
import type { Request } from '../../shared/requests.ts';
import { isTurnMessage } from '../../shared/turns.ts';
import { COMMANDS, type CommandName } from './commands.ts';
import { FRAMEWORKS } from './frameworks.ts';
import { RUNNERS } from './runners.ts';

const CLOSE_LIMIT_MS = 5000;
const REGISTRY = { frameworks: FRAMEWORKS, runners: RUNNERS };

let session = new Session(process.argv[2]!, REGISTRY);
const running = new Map<number, AbortController>();
const oneAtATime = pLimit(1);
const send = (message: FromEngine): void => void (process.connected && process.send!(message, () => {}));

process.on('message', (message: ToEngine) => {
  if (isTurnMessage(message)) return;
  if (message.type === 'cancel') return running.get(message.id)?.abort();
  if (message.type === 'move') return void oneAtATime(() => moveTo(message.root, message.env));
  const { id, command } = message;
  const controller = new AbortController();
  running.set(id, controller);
  void oneAtATime(async () => {
    try {
      controller.signal.throwIfAborted();
      const context = await session.contextFor(message.request as Request, {
        emit: (event) => send({ id, type: 'event', event }),
        announce: (changes) => send({ id, type: 'drafts', changes }),
        signal: controller.signal,
      });
      send({ id, type: 'done', report: await COMMANDS[command as CommandName](context, message.request as never) });
    } catch (error) {
      const isKnown = error instanceof TestwrightError;
      send({
        id,
        type: 'failed',
        code: isKnown ? error.code : undefined,
        message: isKnown ? error.message : ((error as Error).stack ?? messageOf(error)),
      });
    } finally {
      running.delete(id);
    }
  });
});

async function moveTo(root: string, env: NodeJS.ProcessEnv): Promise<void> {
  await session.close();
  process.chdir(root);
  for (const name of Object.keys(process.env)) delete process.env[name];
  for (const [name, value] of Object.entries(env)) if (value !== undefined) process.env[name] = value;
  session = new Session(root, REGISTRY);
}

// However the caller ends, even by SIGKILL, this fires. Killing the group also ends whatever a Vite plugin started.
process.on('disconnect', async () => {
  for (const controller of running.values()) controller.abort();
  await Promise.race([session.close().catch(() => {}), new Promise((resolve) => setTimeout(resolve, CLOSE_LIMIT_MS))]);
  // Node saves compiled code on a normal exit, which this is not.
  (module as { flushCompileCache?(): void }).flushCompileCache?.();
  process.kill(process.platform === 'win32' ? process.pid : -process.pid, 'SIGKILL');
});
