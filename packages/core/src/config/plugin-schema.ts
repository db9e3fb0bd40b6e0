import { z } from 'zod';

// PLACEHOLDER
export const pluginSchema = z.strictObject({});
