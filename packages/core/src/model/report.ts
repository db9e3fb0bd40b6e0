// PLACEHOLDER
export interface ModelReport {
  requests: number;
}
