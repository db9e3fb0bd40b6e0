import { singularOf, wordsOf } from '../../../shared/name-meanings.ts';
import { rootsOf, type Expr, type Primitive, type Program } from '../../../shared/program.ts';

/** The part that a value plays in a program. */
export interface Role {
  name: string;
  /** The names of the object that holds it, such as its slot's and its type's. The first is the most telling. */
  owners: string[];
  /** It is part of what a dependency replies, and so repeats an argument of the same name. */
  isReply?: boolean;
  /** Its index among the elements of a list, which all differ. */
  copy: number;
}

/** Words that say how an object is used, not what it is. */
const WRAPPING =
  /^(i|create|update|new|partial) | (dto|entity|model|input|data|payload|props|args|params|options|type|row|record|schema|update|state|metadata|fragment|response|request)$/g;

export function nounOf(name: string): string {
  return singularOf(wordsOf(name).replace(WRAPPING, ''));
}

/** Gives one role one value throughout a program, and different roles different values. */
export class Roles {
  readonly #byRole = new Map<string, Primitive>();
  readonly #byName = new Map<string, Primitive>();
  readonly #used = new Set<Primitive>();

  /** The roles that a program has filled, apart from those within `except`. */
  static of(program: Program, except?: Expr): Roles {
    const roles = new Roles();
    const visit = (node: Expr, owners: string[], isReply: boolean, copy: number): void => {
      if (node === except) return;
      if (node.kind === 'literal' && node.slot && node.isFree)
        roles.#note({ name: node.slot.name, owners, isReply, copy }, node.value);
      const inner = node.kind === 'object' && node.slot ? [node.slot.name] : node.kind === 'call' ? [] : owners;
      node.items.forEach((item, index) =>
        visit(item, inner, isReply || node.kind === 'function', node.kind === 'array' ? copy + index : copy),
      );
    };
    for (const root of rootsOf(program)) visit(root, [], false, 0);
    return roles;
  }

  /** The role's value if it has one, or else the first of `candidates` that no other role has. */
  valueFor<T extends Primitive>(
    role: Role,
    candidates: readonly T[],
    isAllowed: (value: T) => boolean = () => true,
  ): T {
    const known = [
      ...keysOf(role).map((key) => this.#byRole.get(key)),
      ...(role.isReply && role.copy === 0 ? [this.#byName.get(nounOf(role.name))] : []),
    ].find((value) => typeof value === typeof candidates[0] && isAllowed(value as T));
    const value =
      (known as T | undefined) ??
      candidates.find((each) => !this.#used.has(each)) ??
      candidates[role.copy % candidates.length]!;
    this.#note(role, value);
    return value;
  }

  #note(role: Role, value: Primitive): void {
    this.#used.add(value);
    for (const key of keysOf(role)) if (!this.#byRole.has(key)) this.#byRole.set(key, value);
    if (!role.isReply && !this.#byName.has(nounOf(role.name))) this.#byName.set(nounOf(role.name), value);
  }
}

/** `userId` and `user.id` are one role. Two arguments of one type are not, so only a reply goes by its type's name. */
function keysOf({ name, owners, isReply, copy }: Role): string[] {
  const words = wordsOf(name);
  const isQualified = words.endsWith(' id') || owners.length === 0;
  const names = isQualified ? [words] : (isReply ? owners : owners.slice(-1)).map((each) => `${nounOf(each)} ${words}`);
  return names.map((key) => `${key} ${copy}`);
}
