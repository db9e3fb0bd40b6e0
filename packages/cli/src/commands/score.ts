import type { Command } from 'commander';

export function registerScore(_program: Command): void {
  // PLACEHOLDER
}
