/** Insertions, deletions, substitutions and swaps of neighbours. Anything over three is given as four. */
export function editDistance(first: string, second: string): number {
  if (Math.abs(first.length - second.length) > 3 || first.length > 200) return first === second ? 0 : 4;
  if (absentLetters(first, second) > 3 || absentLetters(second, first) > 3) return 4;
  let beforeLast: number[] = [];
  let last = Array.from({ length: second.length + 1 }, (_, column) => column);
  for (let row = 1; row <= first.length; row++) {
    const current = [row];
    for (let column = 1; column <= second.length; column++) {
      const isSwap = row > 1 && first[row - 1] === second[column - 2] && first[row - 2] === second[column - 1];
      current[column] = Math.min(
        (last[column] ?? Infinity) + 1,
        (current[column - 1] ?? Infinity) + 1,
        (last[column - 1] ?? Infinity) + (first[row - 1] === second[column - 1] ? 0 : 1),
        isSwap ? (beforeLast[column - 2] ?? Infinity) + 1 : Infinity,
      );
    }
    [beforeLast, last] = [last, current];
  }
  return Math.min(4, last[second.length] ?? 4);
}

/** Each costs an edit, so this rules out most of the built-in names at a fraction of the cost. */
function absentLetters(text: string, other: string): number {
  let count = 0;
  for (let index = 0; index < text.length; index++) if (!other.includes(text.charAt(index))) count++;
  return count;
}
