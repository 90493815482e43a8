// Splits a line or a batch file of cmd.exe into simple commands, in the words that a POSIX shell would have for them.
'use strict';
const { unknown } = require('./shell-text.cjs');

const commentOrLabel = /^[\s@]*(rem\b|:).*/gim;
/** It may hold brackets that open no block. */
const echoedText = /(?<=(?:^|[&|(])[ @]*echo)\b[^"&|<>^\n]*/gim;
const token = /(\d*[<>]&\d|\d?>>?|[<&|()\n])|((?:"[^"\n]*"?|\^.|(?<=\w)\(\w*\)|[^\s&|()<>])+)/g;
const condition =
  /^if\n(\/i\n)?(not\n)?((exist|defined|errorlevel)\n.*|.*\n(==|equ|neq|lss|leq|gtr|geq)\n.*|.*==.*)(\n|$)/i;

/**
 * @param {string} word
 * @param {NodeJS.ProcessEnv} variables By their names in capitals.
 */
function expand(word, variables) {
  return word
    .replace(/"[^"]*"?|\^(.)/g, (quoted, escaped) => escaped ?? quoted)
    .replaceAll('"', '')
    .replace(/%([a-z_]\w*)%|%[^\s\\/]+|![a-z_]\w*!/gi, (_, name) => variables[name?.toUpperCase()] ?? unknown);
}

/**
 * @param {string[]} given
 * @returns {string[]}
 */
function simplify(given) {
  const text = given.join('\n').replace(/^@+\n?/, '');
  if (condition.test(text)) return simplify(text.replace(condition, '').split('\n'));
  const [, name, value] = /^set\n(\w+)=(.*)$/is.exec(text) ?? [];
  if (name) return [`${name.toUpperCase()}=${value?.replaceAll('\n', ' ')}`];
  const [program, ...args] = text.split('\n');
  return program ? [/^(cd|pushd|popd|call|else)$/i.test(program) ? program.toLowerCase() : program, ...args] : [];
}

/**
 * @param {string} text
 * @param {NodeJS.ProcessEnv} variables The reader may set them for the commands that follow.
 * @returns {Generator<import('./shell-text.cjs').SimpleCommand>}
 */
function* splitCmdText(text, variables) {
  const plain = text
    .replace(/\^\r?\n/g, '')
    .replace(commentOrLabel, '')
    .replace(echoedText, ' ');
  /** @type {import('./shell-text.cjs').SimpleCommand} */
  let command = { words: [], written: [] };
  let redirection = '';
  for (const [, operator = '', word] of `${plain}\n`.matchAll(token)) {
    if (word !== undefined) {
      if (redirection !== '<') (redirection ? command.written : command.words).push(expand(word, variables));
      redirection = '';
    } else if (/[<>]/.test(operator)) redirection = operator.includes('&') ? '' : operator;
    else {
      yield { ...command, words: simplify(command.words) };
      command = { words: [], written: [] };
    }
  }
}

/**
 * Windows starts a program with one line, which no shell reads unless the program is cmd.exe or a batch file.
 * @param {string} line
 * @returns {string[]}
 */
function splitCommandLine(line) {
  const words = (line.match(/(?:\\[\\"]|"(?:\\[\\"]|[^"])*"|\S)+/g) ?? []).map((word) =>
    word.replace(/(\\*)"/g, (_, slashes) => '\\'.repeat(slashes.length >> 1) + (slashes.length % 2 ? '"' : '')),
  );
  const [program = ''] = words;
  if (/\.(bat|cmd)$/i.test(program)) return ['cmd', '/c', `"${line}"`];
  const text = /(^|\\)cmd(\.exe)?$/i.test(program) ? /\s\/c\s*(.*)$/is.exec(line)?.[1] : undefined;
  return text === undefined ? words : [program, '/c', text];
}

module.exports = { splitCmdText, splitCommandLine };
