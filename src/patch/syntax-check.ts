import { parse as parseToml } from 'smol-toml';
import { describeError, TracefixError } from '../system/errors';
import { withSyntaxTree } from '../system/syntax';
import { sourcePath } from './changes';
import { lineChanges } from './lines';
import type { FileChange } from './patch';
import { syntaxProblems, type SyntaxProblem } from './syntax-problems';

const allowsComments =
  /(?:\.jsonc|(?:^|\/)(?:[tj]sconfig[^/]*|\.eslintrc|deno|\.?devcontainer|\.vscode\/[^/]*)\.json)$/i;

function parseJsonWithComments(text: string): unknown {
  const keepStrings = (found: string): string => (found.startsWith('"') ? found : ' ');
  const bare = text.replace(/"(?:[^"\\\n]|\\.)*"?|\/\/.*|\/\*[^]*?(?:\*\/|$)/g, keepStrings);
  return JSON.parse(bare.replace(/"(?:[^"\\\n]|\\.)*"?|,(?=\s*[\]}])/g, keepStrings));
}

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

async function problemsOf(path: string, text: string): Promise<SyntaxProblem[]> {
  return (await withSyntaxTree(path, text, (root, grammar) => syntaxProblems(root, grammar, text))) ?? [];
}

async function newCodeError(change: FileChange, after: string): Promise<string | undefined> {
  const problems = await problemsOf(change.path, after);
  if (problems.length === 0) return undefined;
  const before = change.before ?? '';
  const known = await problemsOf(sourcePath(change), before);
  if (problems.length <= known.length) return undefined;
  const lines = after.split('\n');
  const changes = lineChanges(before.split('\n'), lines);
  const atChange = problems.find(({ line, lastLine }) =>
    changes.some(({ newStart, newEnd }) => line <= newEnd && lastLine >= newStart),
  );
  // Mending one error can uncover others that it hid, so in a broken file only the changed lines count.
  const problem = atChange ?? (known.length === 0 ? problems[0] : undefined);
  return (
    problem && `${problem.description} at line ${problem.line + 1}, ${JSON.stringify(lines[problem.line]?.trim())}`
  );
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
