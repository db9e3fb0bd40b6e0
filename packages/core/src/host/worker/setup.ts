import { SETUP_VARIABLE, type WorkerSetup } from '../../shared/jobs/protocol.ts';

export const setup = JSON.parse(process.env[SETUP_VARIABLE]!) as WorkerSetup;
delete process.env[SETUP_VARIABLE];
