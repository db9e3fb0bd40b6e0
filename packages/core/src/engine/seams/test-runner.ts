export interface TestRunner {
  name: string;
}
