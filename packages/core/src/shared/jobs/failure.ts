export interface Failure {
  kind: 'error' | 'effect' | 'timeout';
  message: string;
}
