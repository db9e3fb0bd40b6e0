export interface CatchReport {
  root: string;
}
