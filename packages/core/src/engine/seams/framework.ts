export interface Framework {
  name: string;
}
