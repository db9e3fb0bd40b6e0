import type { ModelReport } from '@testwright/core';

// PLACEHOLDER
export function describeModelWork(_model: ModelReport | undefined, _isVerbose: boolean): string[] {
  return [];
}

export function isModelUnusable(_model: ModelReport | undefined): boolean {
  return false;
}
