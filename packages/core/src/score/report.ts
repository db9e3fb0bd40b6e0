export interface ScoreReport {
  root: string;
}
