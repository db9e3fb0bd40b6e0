/** One small application for each of the back-end frameworks, a service and a schema. */
export const SOURCES = {
  'src/express-notes.ts': `
    import { Router, type RequestHandler } from 'express';

    export class Invalid extends Error {}

    export const signedIn: RequestHandler = (req, res, next) => {
      if (req.get('authorization')) next();
      else res.status(401).end();
    };

    export function notesRouter(notes: { add(title: string): Promise<number> }) {
      return Router().post('/notes', async (req, res) => {
        if (!req.body.title) throw new Invalid('title is required');
        res.status(201).json({ id: await notes.add(req.body.title) });
      });
    }`,
  'src/fastify-items.ts': `
    import type { FastifyInstance } from 'fastify';

    declare module 'fastify' {
      interface FastifyInstance { items: { add(name: string, ownerId: number): Promise<number>; clear(): void } }
      interface FastifyRequest { user: { id: number } }
    }

    export default async function routes(app: FastifyInstance) {
      app.get<{ Params: { id: string } }>('/items/:id', async (request, reply) => {
        const id = Number(request.params.id);
        if (!(id > 0)) return reply.code(400).send({ error: 'bad id' });
        return { id };
      });
      const body = { type: 'object', required: ['name'], properties: { name: { type: 'string' } } };
      app.post<{ Body: { name: string } }>('/items', { schema: { body } }, async (request, reply) =>
        reply.code(201).send({ id: await app.items.add(request.body.name, request.user.id) }),
      );
    }`,
  'src/hono-notes.ts': `
    import { zValidator } from '@hono/zod-validator';
    import { eq } from 'drizzle-orm';
    import { Hono } from 'hono';
    import { HTTPException } from 'hono/http-exception';
    import { jwt } from 'hono/jwt';
    import { db } from './db';
    import { NewNote } from './note-schema';
    import { notes } from './tables';

    type Env = { Bindings: { GREETING: string }; Variables: { jwtPayload: { userId: number } } };

    export const app = new Hono<Env>()
      .get('/hello', (c) => c.text(\`\${c.env.GREETING}, \${c.req.query('name') ?? 'stranger'}\`))
      .use('/notes/*', jwt({ secret: process.env.JWT_SECRET!, alg: 'HS256' }))
      .get('/notes/:id', async (c) => {
        const [note] = await db.select().from(notes).where(eq(notes.id, Number(c.req.param('id'))));
        if (!note) throw new HTTPException(404, { message: 'No such note' });
        return c.json(note);
      })
      .post('/notes', zValidator('json', NewNote), async (c) => {
        const { title } = c.req.valid('json');
        const [note] = await db.transaction((tx) => tx.insert(notes).values({ title, ownerId: c.get('jwtPayload').userId, isDone: false }).returning());
        return c.json(note, 201);
      });`,
  'src/db.ts': `
    import { drizzle } from 'drizzle-orm/node-postgres';

    export const db = drizzle(process.env.DATABASE_URL!);`,
  'src/tables.ts': `
    import { boolean, integer, pgTable, text } from 'drizzle-orm/pg-core';

    export const notes = pgTable('notes', { id: integer().primaryKey().generatedAlwaysAsIdentity(), title: text().notNull(), ownerId: integer().notNull(), isDone: boolean().notNull() });`,
  'src/note-schema.ts': `
    import { z } from 'zod';

    export const NewNote = z.object({ title: z.string().min(3, 'is too short'), priority: z.number().refine((n) => n > 0, 'must be positive') });`,
  'src/accounts.ts': `
    import bcrypt from 'bcryptjs';
    import type { Model } from 'mongoose';

    const Injectable = (): ClassDecorator => () => {};

    interface Account { email: string; passwordHash: string }

    @Injectable()
    export class Accounts {
      constructor(private readonly model: Model<Account>) {}

      async register(email: string, password: string): Promise<string> {
        if (await this.model.findOne({ email }).lean()) throw new Error('The address is taken');
        const account = await new this.model({ email, passwordHash: await bcrypt.hash(password, 10) }).save();
        return account.email;
      }

      async logIn(email: string, password: string): Promise<string> {
        const account = await this.model.findOne({ email }).lean();
        if (!account) throw new Error('No such account');
        if (!(await bcrypt.compare(password, account.passwordHash))) throw new Error('Wrong password');
        return account.email;
      }
    }`,
  'src/settings.ts': `
    import { z } from 'zod';

    const parsed = z.object({ SHOP_URL: z.url(), PORT: z.coerce.number().default(80) }).safeParse(process.env);
    if (!parsed.success) process.exit(1);

    export const settings = { url: parsed.data?.SHOP_URL, isLive: process.env.NODE_ENV === 'production' };`,
  'src/passwords.js': `
    import { Strategy } from 'strategy';

    export const strategy = new Strategy((name, done) => done(null, name === 'ada' ? { name } : false));

    export function hideDrafts(schema) {
      schema.methods.isShown = function () { return this.status !== 'draft'; };
    }`,
  'node_modules/strategy/package.json': '{ "type": "module" }',
  'node_modules/strategy/index.js': 'export class Strategy {}',
  'src/server.js': `
    import express from 'express';

    export const app = express().get('/health', (_req, res) => res.json({ isUp: true }));
    app.listen(3000);`,
  'src/products.js': `
    import mongoose from 'mongoose';

    const Product = mongoose.model('Product', new mongoose.Schema({ name: String, isListed: Boolean }, { _id: false }));

    export async function list(name) {
      await new Product({ name, isListed: true }).save();
    }

    export async function rename(from, to) {
      if (!(await Product.findOne({ name: from }))) throw new Error('No such product');
      if (await Product.findOne({ name: to })) throw new Error('The name is taken');
      return 'renamed';
    }`,
};
