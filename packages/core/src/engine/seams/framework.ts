/** A line in the registry. Its adapter loads the compiler, which a run with nothing to do must not. */
export interface Framework {
  load(): Promise<{ adapter: FrameworkAdapter }>;
}

export interface FrameworkAdapter {
  name: string;
}

export function loadAdapters(frameworks: Framework[]): Promise<FrameworkAdapter[]> {
  return Promise.all(frameworks.map(async (framework) => (await framework.load()).adapter));
}
