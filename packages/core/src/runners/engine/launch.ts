import type { ProofSetup } from '../../shared/jobs/proof-protocol.ts';

export interface Launch {
  /** For Node, after the flags that confine it. */
  args: string[];
  setup: Pick<ProofSetup, 'texts' | 'resolutions' | 'entries' | 'esModules'>;
}
