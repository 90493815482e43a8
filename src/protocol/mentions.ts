export interface Mention {
  readonly start: number;
  readonly end: number;
  /** As the text spells it. */
  readonly file: string;
  readonly line: number;
}

// Python's `File "app.py", line 3`; then `app.py:3`, `app.ts(3,7)`, `app.py, lines 3-9` and a bare `app.py`.
const mention =
  /"([^"\n]{1,400})", line (\d{1,7})|(?<![\p{L}\p{N}_.@~/\\-])((?:file:\/\/)?(?:\/?[A-Za-z]:)?[\p{L}\p{N}_.@~/\\-]{1,400}\.[A-Za-z]\w{0,7})(?!\w)(?::(\d{1,7})(?:[:-]\d+)?|\((\d{1,7}),\d+\)|,? lines? (\d{1,7})(?:-\d+)?)?/gu;

/** What looks like a place in a text. The host says which of these are files of the project. */
export function findMentions(text: string): Mention[] {
  return [...text.matchAll(mention)].map((match) => ({
    start: match.index,
    end: match.index + match[0].length,
    file: match[1] ?? match[3] ?? '',
    line: Math.max(1, Number(match[2] ?? match[4] ?? match[5] ?? match[6] ?? 1)),
  }));
}
