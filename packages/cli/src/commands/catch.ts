import type { Command } from 'commander';

export function registerCatch(_program: Command): void {
  // PLACEHOLDER
}
