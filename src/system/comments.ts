const hashComments =
  /\.(py[iw]?|rb|sh|bash|zsh|mk|pl|ps1|ya?ml|toml|ini|cfg|conf|env|properties|exs?)$|(^|\/)([^./]*|requirements[^/]*\.txt)$/;
const strings = /"(?:[^"\\\n]|\\.){0,2000}"|'(?:[^'\\\n]|\\.){0,2000}'/.source;
const templates = /`(?:[^`\\]|\\[^]){0,2000}`/.source;
const withHashes = new RegExp(`${strings}|(?<!\\S)#.*`, 'g');
const withSlashes = new RegExp(`${strings}|${templates}|(?<![:\\\\])//.*|(?<!\\\\)/\\*[^]*?(?:\\*/|$)`, 'g');

/** The text with its comments removed and its lines where they were. */
export function withoutComments(path: string, text: string): string {
  return text.replace(hashComments.test(path) ? withHashes : withSlashes, (match) =>
    /^["'`]/.test(match) ? match : match.replace(/[^\n]/g, ''),
  );
}

/** Whether a line holds only a comment, or goes on with one. `#` starts a private name in JavaScript. */
export function isComment(path: string, line: string): boolean {
  return (hashComments.test(path) ? /^\s*#/ : /^\s*(?:\/\/|\/\*|\*(?:\s|\/|$))/).test(line);
}
