/** A run's contact with the outside: an attempted effect, or a read of what is not the project's own. */
export interface Touch {
  /** The files of packages that were on the stack, outermost first. */
  files: string[];
  /** It came while the first of them was being evaluated. */
  isOnImport: boolean;
  /** The project's call that led to it, unless the two were parted by a wait. */
  call?: { file: string; callee: string };
}
