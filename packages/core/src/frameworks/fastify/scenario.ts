export const FASTIFY = 'fastify';
export const SENSIBLE = '@fastify/sensible';
export const ZOD_PROVIDER = 'fastify-type-provider-zod';

export interface FastifyDetails {
  /** The packages that the application sets up for this plugin. */
  packages: string[];
  /** It is called on the app and not registered, since it names plugins that it depends on or has only hooks. */
  isCalled: boolean;
  /** It has only hooks, which need a route to run for. */
  lacksRoutes: boolean;
  handlesErrors: boolean;
  /** For a function that it decorates the app with, the way to that. */
  member?: string[];
  memberParameters?: string[];
}
