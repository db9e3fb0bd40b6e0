// Runs show what must be mocked. These lists only say where a mock serves a test best, and what no run could show.
import { ts } from 'ts-morph';
import type { Use } from './uses.ts';

const STORE =
  /^(@prisma\/client(\/.*)?|typeorm|mongoose|mongodb|drizzle-orm\/(?!.*-core|relations|sql$).+|knex|kysely|sequelize|@mikro-orm\/.+|pg|postgres|mysql2?(\/promise)?|redis|ioredis|@libsql\/client|@neondatabase\/serverless)$/;
const CREDENTIALS = /^(bcrypt(js|-ts)?|argon2|@node-rs\/(argon2|bcrypt)|jsonwebtoken|jose|hono\/jwt)$/;
const CREDENTIAL_CALL = /^((hash|compare|genSalt)(Sync)?|sign|verify|jwtVerify)$/;

/** It opens or queries a database. A client may be generated into the project, and is then known by its name. */
export function isStore({ module, path }: Use): boolean {
  return module !== undefined && (STORE.test(module.specifier) || path.at(-1) === 'PrismaClient');
}

/** It makes or checks a password's hash or a token. No search finds a valid one, and hashing is slow on purpose. */
export function isCredentialCall({ module, path }: Use): boolean {
  return module !== undefined && CREDENTIALS.test(module.specifier) && CREDENTIAL_CALL.test(path.at(-1) ?? '');
}

/** It checks a request's credentials, and leaves what follows to a callback of the project. */
export function isDelegatedLogin({ module, path, node: { parent } }: Use): boolean {
  const last = ts.isCallExpression(parent) ? (parent.arguments[2] ?? parent.arguments[1]) : undefined;
  return (
    module?.specifier === 'passport' && path.at(-1) === 'authenticate' && !!last && !ts.isObjectLiteralExpression(last)
  );
}
