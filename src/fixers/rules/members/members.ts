import type { KnownName } from '../spelling/closest';

/** The names that an object or module has. */
export interface Members {
  readonly names: readonly KnownName[];
  /** False when it may have others that the code does not show. */
  readonly complete: boolean;
}

export const unknownMembers: Members = { names: [], complete: false };

/** The members of something standard, which are all known or not at all. */
export const listedMembers = (names: readonly KnownName[] | undefined): Members =>
  names ? { names, complete: true } : unknownMembers;

export function joinMembers(parts: readonly Members[]): Members {
  return { names: parts.flatMap(({ names }) => names), complete: parts.every(({ complete }) => complete) };
}

export const hasName = ({ names }: Pick<Members, 'names'>, wanted: string): boolean =>
  names.some(({ name }) => name === wanted);
