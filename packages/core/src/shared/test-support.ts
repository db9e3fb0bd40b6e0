import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { slash } from './paths.ts';

/** A folder with these files, which lasts as long as the test. An object is written as JSON. */
export function folderWith(files: Record<string, string | object>): string {
  const root = slash(realpathSync(mkdtempSync(join(tmpdir(), 'my prôject '))));
  onTestFinished(() => rmSync(root, { recursive: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), typeof content === 'string' ? content : JSON.stringify(content));
  }
  return root;
}
