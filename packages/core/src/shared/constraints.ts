export type TextFormat =
  | 'email'
  | 'url'
  | 'uuid'
  | 'instant'
  | 'date'
  | 'time'
  | 'ip'
  | 'phone'
  | 'colour'
  | 'json'
  | 'base64'
  | 'hex'
  | 'password'
  | 'objectId'
  | 'cuid'
  | 'ulid'
  | 'jwt'
  | 'numeric'
  | 'alphanumeric';

/** What a schema or a validation decorator asks of a value, beyond its type. */
export interface Constraints {
  format?: TextFormat;
  min?: number;
  max?: number;
  /** Bounds that the value may not equal. */
  above?: number;
  below?: number;
  isInteger?: boolean;
  multipleOf?: number;
  minLength?: number;
  maxLength?: number;
  minItems?: number;
  maxItems?: number;
  patterns?: { source: string; flags: string }[];
  startsWith?: string;
  endsWith?: string;
  includes?: string;
  oneOf?: (string | number)[];
  /** A value that the project itself gives as an example or a default. */
  example?: string | number;
}
