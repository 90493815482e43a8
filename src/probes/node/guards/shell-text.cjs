// Splits shell text into simple commands. The probes run inside the user's program, and can load no library.
'use strict';

/** Stands in a word for whatever only the shell can know, such as a command's output. */
const unknown = '\0';

/** @typedef {{ words: string[], written: string[] }} SimpleCommand `written` are the files of its redirections. */

const substitution = /\$\((?!\()((?:[^()]|\([^()]*\))*)\)|`([^`]*)`/g;
const hereDocument = /<<-?\s*(['"]?)(\w+)\1(.*)\n(?:.*\n)*?\s*\2$/gm;
const operators = String.raw`\d*[<>]&[\d-]+|[\d&]?>[>|]?|<+|[;&|()\n]`;
const tokens = {
  posix: new RegExp(String.raw`(?<![^\s;])#.*|(${operators})|((?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|[^\s;&|()<>\\])+)`, 'g'),
  powerShell: new RegExp(String.raw`(${operators})|((?:"[^"]*"|[^\s;&|()<>])+)`, 'g'),
};

/**
 * @param {string} word
 * @param {boolean} isPowerShell
 * @param {NodeJS.ProcessEnv} variables
 */
function expand(word, isPowerShell, variables) {
  if (isPowerShell) return word.replaceAll('"', '').replace(/\$[\w:{]+/g, unknown);
  return word
    .replace(/^~(?=\/|$)/, '$HOME')
    .replace(/"(?:\\.|[^"\\])*"|'([^']*)'|\\(.)|[^"'\\]+/g, (piece, quoted, escaped) => {
      if (quoted !== undefined || escaped !== undefined) return quoted ?? escaped;
      return piece
        .replace(/^"(.*)"$/s, '$1')
        .replace(
          /\\(["$\\])|\$(\w+)|\$\{(\w+)\}|\$\{[^}]*\}|\$./g,
          (_, kept, name, braced) => kept ?? variables[name ?? braced] ?? unknown,
        );
    });
}

/**
 * Puts a variable in place of the usual ways in which a script finds its own folder.
 * @param {string} text
 * @param {string} variable
 * @param {boolean} isSourced Its `$0` is then another script.
 */
function nameOwnFolder(text, variable, isSourced) {
  const name = String.raw`(?:BASH_SOURCE(?:\[0\])?${isSourced ? '' : '|0'})`;
  const folder = new RegExp(String.raw`\$\(dirname (?:-- )?"?\$\{?${name}\}?"?\)|\$\{${name}%/\*\}`, 'g');
  return text
    .replace(folder, () => `\${${variable}}`)
    .replace(/\$\( *cd (?:-- )?"?(\$\{TRACEFIX_\w+\})"?([\w./-]*)"? *(?:&&|;) *pwd *\)/g, '$1$2');
}

/**
 * The commands come one by one, so that the reader can set `variables` for those that follow. The start and end of a
 * subshell come as the commands `(` and `)`.
 * @param {string} text
 * @param {boolean} isPowerShell
 * @param {NodeJS.ProcessEnv} variables
 * @returns {Generator<SimpleCommand>}
 */
function* splitShellText(text, isPowerShell, variables) {
  const joined = isPowerShell ? text : text.replace(/\\\r?\n/g, '').replace(/^\s*#.*/gm, '');
  for (const [, inner, quoted] of joined.matchAll(substitution))
    yield* splitShellText(`(${inner ?? quoted}\n)`, isPowerShell, variables);
  const plain = joined
    .replace(hereDocument, '$3')
    .replace(/\$\(\(.*?\)\)/g, unknown)
    .replace(substitution, unknown);
  /** @type {SimpleCommand} */
  let command = { words: [], written: [] };
  let redirection = '';
  for (const [, operator, word] of `${plain}\n`.matchAll(isPowerShell ? tokens.powerShell : tokens.posix)) {
    if (word !== undefined) {
      if (!redirection.includes('<'))
        (redirection ? command.written : command.words).push(expand(word, isPowerShell, variables));
      redirection = '';
    } else if (operator && /[<>]/.test(operator)) redirection = /[<>]&/.test(operator) ? '' : operator;
    else if (operator) {
      yield command;
      if (operator === '(' || operator === ')') yield { words: [operator], written: [] };
      command = { words: [], written: [] };
    }
  }
}

module.exports = { nameOwnFolder, splitShellText, unknown };
