export interface UpdateReport {
  root: string;
}
