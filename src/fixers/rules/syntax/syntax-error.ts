import { withSyntaxTree } from '../../../languages/syntax';
import { syntaxProblems } from '../../../languages/syntax-problems';
import { applyTextEdits } from '../../../patch/lines';
import { knownLanguageOf } from '../code/trees';
import { edit } from '../edits';
import { knownPython } from '../known/python';
import type { Rule, RuleAnswer, RuleInput } from '../rule';
import { unbalancedBracket } from './brackets';
import { missingComma } from './commas';
import { wrongIndentation } from './indentation';
import { functionInClass, wrongKeyword } from './keywords';
import { nestedQuotes, unclosedPlaceholder } from './placeholders';
import { pythonStatement } from './python-statements';
import { pastedCharacters, unclosedString } from './strings';
import { tokenize, type BrokenFile, type SyntaxRepair } from './tokens';

type Finder = (source: BrokenFile) => SyntaxRepair | undefined;

// Each relies on what those before it have checked: brackets mean nothing while a string is open.
const shared: readonly Finder[] = [
  pastedCharacters,
  unclosedString,
  unclosedPlaceholder,
  unbalancedBracket,
  wrongKeyword,
];
const forPython: readonly Finder[] = [...shared, pythonStatement, missingComma, wrongIndentation];
const forScripts: readonly Finder[] = [...shared, functionInClass, missingComma];
const mostRepairs = 12;
const compilerWords =
  /^'.{1,3}' expected|^Unterminated string|^Invalid character|^Declaration or statement expected|^Unknown keyword|^Unexpected keyword|Transform failed|ERROR: (?:Expected|Unexpected|Unterminated)/;

/** A file that does not parse, for a reason with one plain remedy. It goes on until the file parses. */
export const syntaxError: Rule = async (input) => {
  const { failure, file } = input;
  const isStated = /^(?:Syntax|Indentation|Tab)Error$/.test(failure.type ?? '') || compilerWords.test(failure.message);
  const language = knownLanguageOf(file);
  if (!isStated || failure.message.includes('JSON') || !language) return undefined;
  const isPython = language === knownPython;
  // The grammar forgives some of what Python does not. In JavaScript, a file that parses has some other fault.
  const before = await problemsIn(file.path, file.text);
  // JSX holds bare text, whose quotes and brackets are no code.
  const hasJsx = /<\/\w*>|\/>/.test(file.text) && /x$/.test(file.path);
  return isPython || (before.length > 0 && !hasJsx) ? repairAll(input, isPython, before) : undefined;
};

/** The lines on which a text does not parse. */
async function problemsIn(path: string, text: string): Promise<number[]> {
  const problems = await withSyntaxTree(path, text, (root, grammar) => syntaxProblems(root, grammar, text));
  return problems?.map(({ line }) => line + 1) ?? [];
}

async function repairAll(
  { failure, file, line }: RuleInput,
  isPython: boolean,
  before: readonly number[],
): Promise<RuleAnswer> {
  let text = file.text;
  let problems = before;
  const faults = new Set<string>();
  for (let round = 0; round < mostRepairs; round++) {
    const blamed = round === 0 ? line : (problems[0] ?? line);
    const source = { text, tokens: tokenize(text, isPython), isPython, line: blamed };
    const repair = round === 0 ? statedRepair(source, failure.message) : furtherRepair(source, problems);
    const [way, another] = repair?.ways ?? [];
    if (repair && another && round === 0) {
      const choices = repair.ways.map(({ label, replacements }) => ({ label, edits: [{ file, replacements }] }));
      return {
        rootCause: `${file.path} has a syntax error: ${repair.fault}, and there is more than one way to fix it.`,
        choices,
      };
    }
    if (!repair || !way || another) break;
    text = applyTextEdits(
      text,
      way.replacements.toSorted((a, b) => a.start - b.start),
    );
    problems = await problemsIn(file.path, text);
    faults.add(repair.fault);
  }
  if (faults.size === 0 || (problems.length > 0 && problems[0] === before[0] && problems.length >= before.length))
    return undefined;
  return {
    rootCause: `${file.path} has a syntax error: ${[...faults].join('; ')}.`,
    edits: [edit(file, { start: 0, end: file.text.length, text })],
  };
}

const statedRepair = (source: BrokenFile, message: string): SyntaxRepair | undefined =>
  (message.startsWith('f-string') ? nestedQuotes(source) : undefined) ?? firstRepair(source);

function furtherRepair(source: BrokenFile, problems: readonly number[]): SyntaxRepair | undefined {
  if (problems.length > 0) return firstRepair(source);
  return source.isPython ? pythonStatement(source) : undefined;
}

function firstRepair(source: BrokenFile): SyntaxRepair | undefined {
  for (const find of source.isPython ? forPython : forScripts) {
    const repair = find(source);
    if (repair) return repair;
    if (find === unclosedString && source.tokens.some(({ kind }) => kind === 'open')) return undefined;
  }
  return undefined;
}
