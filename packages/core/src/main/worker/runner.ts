// The worker's entry: Vitest loads this as its custom runner, and it then serves the engine's jobs.
import { hostEntry } from '../../host/worker/runner.ts';
import { setup } from '../../host/worker/setup.ts';
import type { JobName } from '../../shared/jobs/jobs.ts';
import type { JobRequest, JobResponse } from '../../shared/jobs/protocol.ts';
import { Driver } from '../../worker/runtime/driver.ts';
import { refuse } from '../../worker/runtime/guards/attempts.ts';
import { setIgnored } from '../../worker/runtime/guards/files.ts';
import { countTouchesOnImport } from '../../worker/runtime/guards/touches.ts';
import { heartbeat } from '../../worker/runtime/heartbeat.ts';
import { MODULE_INPUTS } from '../../worker/runtime/outside/module-inputs.ts';
import { changedGlobals, dropOwnGlobals, isPrivateGlobal, surveyGlobals } from '../../worker/runtime/pollution.ts';
import { probes, registerProbes, runtime } from '../../worker/runtime/probe.ts';
import { catchStrayErrors } from '../../worker/runtime/stray-errors.ts';
import { JOBS } from './jobs.ts';

const send = process.send!.bind(process) as (response: JobResponse) => void;

registerProbes();
catchStrayErrors();
process.exit = () => refuse('process.exit');

export default hostEntry((host) => {
  let driver: Driver;
  let beforeSetupFiles: Map<string, unknown>;
  let clean: Map<string, unknown> | undefined;
  return {
    moduleInputs: MODULE_INPUTS,
    onEnvironment() {
      driver = new Driver(host, () => clean && dropOwnGlobals(clean));
      beforeSetupFiles = surveyGlobals();
    },
    async onReady(hasSetupFailed) {
      // No test of such a project runs without these, so ours may count on their being set, though not on their values.
      const setupVariables = hasSetupFailed ? await driver.setUpWith(setup.exampleVariables) : {};
      // Set-up files run again before every collection, so what they change cannot leak between jobs.
      const renewed = new Set(changedGlobals(beforeSetupFiles));
      const usual = (clean = surveyGlobals());
      const isHarmless = (key: string): boolean => renewed.has(key) || (!usual.has(key) && isPrivateGlobal(key));
      const usualTouches = countTouchesOnImport();
      let inherited: string[] = [];
      const answerTo = async (request: JobRequest): Promise<JobResponse> => {
        const outcome = await serve(driver, request);
        driver.tidy();
        dropOwnGlobals(usual);
        const changed = changedGlobals(usual);
        const harmful = changed.filter((key) => !isHarmless(key));
        // The engine then gives the job to a fresh worker.
        if (harmful.some((key) => inherited.includes(key))) outcome.error = 'It met a global that an earlier job left.';
        inherited = changed;
        const hidesTouches = countTouchesOnImport() > usualTouches;
        return { testwrightDone: true, ...outcome, isPolluted: harmful.length > 0, hidesTouches };
      };
      process.on('message', (request: JobRequest) => {
        if (!request.testwrightJob) return;
        // With no answer, the engine would wait for the watchdog, job after job.
        answerTo(request).then(send, (error) =>
          send({ testwrightDone: true, error: stackOf(error), isPolluted: true }),
        );
      });
      send({ testwrightDone: true, output: setupVariables, isPolluted: false });
    },
  };
});

async function serve(
  driver: Driver,
  { testwrightJob, input, ignored, stale }: JobRequest,
): Promise<Pick<JobResponse, 'output' | 'error'>> {
  setIgnored(ignored);
  driver.forget(stale);
  try {
    return { output: await JOBS[testwrightJob as JobName](driver, input as never) };
  } catch (error) {
    return { error: stackOf(error) };
  } finally {
    heartbeat('other', 0, 30_000);
    runtime.fuel = Infinity;
    runtime.tracesAll = false;
    for (const probe of probes.values()) Object.assign(probe, { active: -1, isTracing: false }).clear();
  }
}

function stackOf(error: unknown): string {
  return error instanceof Error ? (error.stack ?? error.message) : String(error);
}
