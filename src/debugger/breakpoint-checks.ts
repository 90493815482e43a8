import { readFile, realpath } from 'node:fs/promises';
import path from 'node:path';
import { Script } from 'node:vm';
import { statOrNothing } from '../files/read';
import { linesOf } from '../system/text';
import { describeError, TracefixError } from '../system/errors';
import { languageOf } from '../languages';
import { withSyntaxTree } from '../languages/syntax';
import type { DebugLanguage, HitCondition } from './port';

const noCode: Record<DebugLanguage, RegExp> = {
  python: /^\s*(?:#|$)/,
  javascript: /^\s*(?:$|\/\/|\/\*(?!.*\*\/\s*\S)|\*(?:\/?\s*$| (?!.*;\s*$)))/,
};

export function badBreakpoint(message: string, nextStep: string): TracefixError {
  return new TracefixError('bad-breakpoint', message, nextStep);
}

/** The real path of `file`, from the first of `folders` that has it, once the line is known to hold code. */
export async function checkLine(
  file: string,
  line: number,
  folders: readonly string[],
  language: DebugLanguage,
): Promise<string> {
  for (const candidate of folders.map((folder) => path.resolve(folder, file))) {
    if (!(await statOrNothing(candidate))?.isFile()) continue;
    if ((languageOf(candidate)?.name ?? language) !== language || candidate.endsWith('.json'))
      throw badBreakpoint(
        `${file} is not code that this ${language} program can run.`,
        'Choose one of its source files.',
      );
    const lines = linesOf(await readFile(candidate, 'utf8'));
    const text = lines[line - 1];
    if (text === undefined)
      throw badBreakpoint(`${file} has no line ${line}.`, `Choose a line from 1 to ${lines.length}.`);
    if (!noCode[language].test(text)) return realpath(candidate);
    const next = lines.findIndex((other, index) => index >= line && !noCode[language].test(other)) + 1;
    throw badBreakpoint(
      `Line ${line} of ${file} is ${text.trim() ? 'a comment' : 'blank'}, so the program cannot stop there.`,
      next > 0 ? `The next line with code is ${next}.` : 'Choose an earlier line.',
    );
  }
  throw badBreakpoint(`The file ${file} was not found.`, `Give an absolute path, or one relative to ${folders[0]}.`);
}

/** Parses an expression, and never runs it. */
export async function checkExpression(expression: string, language: DebugLanguage): Promise<void> {
  let problem: string | undefined;
  if (language === 'python') {
    const isBroken = await withSyntaxTree('condition.py', `(${expression}\n)`, (root) => root.hasError);
    if (isBroken) problem = 'it is not a Python expression';
  } else {
    try {
      new Script(`(${expression}\n)`);
    } catch (error) {
      problem = describeError(error);
    }
  }
  if (problem) throw badBreakpoint(`"${expression}" has a syntax error: ${problem}.`, 'Give one expression.');
}

export function checkHitCondition(wanted: HitCondition | undefined): void {
  if (wanted && !(Number.isInteger(wanted.value) && wanted.value >= (wanted.operator === '%' ? 1 : 0)))
    throw badBreakpoint(`${wanted.value} is not a number of hits.`, 'Give a whole number from 1 up.');
}

export function compileFilter(filter: string): RegExp {
  try {
    return new RegExp(filter);
  } catch (error) {
    throw badBreakpoint(`${describeError(error)}.`, 'Give a regular expression, such as KeyError|TypeError.');
  }
}

/** A logpoint's text and its `{expressions}` by turns. Braces may nest within an expression. */
export function splitLogMessage(message: string): string[] {
  const parts: string[] = [];
  let depth = 0;
  let textStart = 0;
  let opening = 0;
  for (const { 0: brace, index } of message.matchAll(/[{}]/g)) {
    if (brace === '{') {
      if (depth++ === 0) opening = index;
    } else if (depth > 0 && --depth === 0 && message.slice(opening + 1, index).trim()) {
      parts.push(message.slice(textStart, opening), message.slice(opening + 1, index));
      textStart = index + 1;
    }
  }
  return [...parts, message.slice(textStart)];
}
