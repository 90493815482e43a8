import { compileFunction } from 'node:vm';
import { parse as parseToml } from 'smol-toml';
import { describeError, TracefixError } from '../system/errors';
import { parseJsonWithComments } from '../system/jsonc';
import { grammarFor, withSyntaxTree } from '../languages/syntax';
import { lineChanges } from './lines';
import { inOlderSyntax } from '../languages/newer-syntax';
import type { FileChange } from './patch';
import { syntaxProblems, type SyntaxProblem } from '../languages/syntax-problems';

const allowsComments =
  /(?:\.jsonc|(?:^|\/)(?:[tj]sconfig[^/]*|\.eslintrc|deno|\.?devcontainer|\.vscode\/[^/]*)\.json)$/i;

/** The parsers that may read a data file, strictest first. */
function dataParsers(path: string): ((text: string) => unknown)[] {
  if (allowsComments.test(path)) return [parseJsonWithComments];
  if (/\.json$/i.test(path)) return [JSON.parse, parseJsonWithComments];
  return /\.toml$/i.test(path) ? [parseToml] : [];
}

function parseFailure(parse: (text: string) => unknown, text: string): string | undefined {
  try {
    parse(text);
    return undefined;
  } catch (error) {
    // Parsers quote the text around the error, cut anywhere, which could show part of a secret.
    return describeError(error).split(/\n|, (?:\.{3})?"/)[0];
  }
}

function newDataError({ path, before }: FileChange, after: string): string | undefined {
  const parse = dataParsers(path).find((each) => !before || parseFailure(each, before) === undefined);
  return parse && parseFailure(parse, after);
}

/** Whether Node itself takes the text as a script. It is compiled and never run. */
function isValidScript(text: string): boolean {
  return parseFailure((source) => compileFunction(source), text) === undefined;
}

async function parseProblems(path: string, text: string): Promise<SyntaxProblem[]> {
  return (await withSyntaxTree(path, text, (root, grammar) => syntaxProblems(root, grammar, text))) ?? [];
}

/** The grammars lag behind their languages, so what they reject gets a second opinion. */
async function problemsOf(path: string, text: string): Promise<SyntaxProblem[]> {
  const grammar = grammarFor(path);
  const problems = await parseProblems(path, text);
  if (!grammar || problems.length === 0 || (grammar === 'javascript' && isValidScript(text))) return [];
  const remaining = await parseProblems(path, inOlderSyntax(text, grammar));
  return remaining.length < problems.length ? remaining : problems;
}

/** A JavaScript file with Flow annotations is better read as TypeScript. */
async function pathToParseAs(path: string, before: string): Promise<string> {
  if (grammarFor(path) !== 'javascript') return path;
  const asJavaScript = await problemsOf(path, before);
  const typed = `${path}.tsx`;
  return asJavaScript.length > 0 && (await problemsOf(typed, before)).length < asJavaScript.length ? typed : path;
}

async function newCodeError(change: FileChange, after: string): Promise<string | undefined> {
  const before = change.before ?? '';
  const path = await pathToParseAs(change.path, before);
  const problems = await problemsOf(path, after);
  if (problems.length === 0) return undefined;
  const known = await problemsOf(path, before);
  if (problems.length <= known.length) return undefined;
  const lines = after.split('\n');
  const changes = lineChanges(before.split('\n'), lines);
  const atChange = problems.find(({ line, lastLine }) =>
    changes.some(({ newStart, newEnd }) => line <= newEnd && lastLine >= newStart),
  );
  // Fixing one error can uncover others that it hid, so in a broken file only the changed lines count.
  const problem = atChange ?? (known.length === 0 ? problems[0] : undefined);
  return problem && `${problem.description} at line ${problem.line + 1}`;
}

/** Refuses a change that brings a syntax error which the file did not have. */
export async function checkSyntax(change: FileChange): Promise<void> {
  if (change.after === null || change.after === change.before) return;
  const error = newDataError(change, change.after) ?? (await newCodeError(change, change.after));
  if (error === undefined) return;
  throw new TracefixError(
    'patch-syntax',
    `The edit leaves ${change.path} with a syntax error: ${error}.`,
    'Check the brackets, quotes and indentation of the replacement, and that it is complete.',
  );
}
