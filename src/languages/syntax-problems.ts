import type { Grammar, SyntaxNode } from './syntax';

/** Lines count from 0. */
export interface SyntaxProblem {
  readonly line: number;
  readonly lastLine: number;
  readonly description: string;
}

function problemAt(node: SyntaxNode, description: string): SyntaxProblem {
  return { line: node.startPosition.row, lastLine: node.endPosition.row, description };
}

function allChildren(node: SyntaxNode): SyntaxNode[] {
  return node.children.filter((child) => child !== null);
}

function parseErrors(root: SyntaxNode): SyntaxProblem[] {
  const problems: SyntaxProblem[] = [];
  const pending = root.hasError ? [root] : [];
  for (let node = pending.pop(); node; node = pending.pop()) {
    const faulty = allChildren(node).filter((child) => child.hasError || child.isMissing);
    if (node.isMissing) problems.push(problemAt(node, `missing ${JSON.stringify(node.type)}`));
    else if (node.isError || faulty.length === 0) problems.push(problemAt(node, 'invalid syntax'));
    else for (const child of faulty) pending.push(child);
  }
  return problems;
}

/** The grammar takes Python 2's print and most wrong indentation, which Python does not. */
function pythonProblems(root: SyntaxNode, text: string): SyntaxProblem[] {
  const lines = text.split('\n');
  const indentBefore = ({ startPosition: { row, column } }: SyntaxNode): string | undefined => {
    const lead = lines[row]?.slice(0, column) ?? '';
    const continued = /^[^#]*\\\r?$/.test(lines[row - 1] ?? '');
    return /^[ \t]*$/.test(lead) && !continued ? lead : undefined;
  };
  const problems: SyntaxProblem[] = [];
  const clauses = ['elif_clause', 'else_clause', 'except_clause', 'finally_clause'];
  const kinds = ['module', 'block', 'decorated_definition', 'print_statement', 'try_statement', ...clauses];
  for (const node of root.descendantsOfType(kinds)) {
    if (!node || node.hasError) continue;
    const parts = allChildren(node).filter((child) => child.isNamed && !child.isExtra);
    if (node.type === 'print_statement') {
      if (parts[0]?.type !== 'chevron') problems.push(problemAt(node, 'print needs parentheses'));
    } else if (node.type === 'try_statement') {
      if (parts.length === 1) problems.push(problemAt(node, 'try needs except or finally'));
    } else if (clauses.includes(node.type)) {
      if (node.parent && indentBefore(node) !== indentBefore(node.parent)) {
        problems.push(problemAt(node, 'wrong indentation'));
      }
    } else if (parts[0]) {
      const expected = node.type === 'module' ? '' : indentBefore(parts[0]);
      const stray = parts.find((part) => ![undefined, expected].includes(indentBefore(part)));
      if (stray) problems.push(problemAt(stray, 'wrong indentation'));
    } else if (node.type === 'block') problems.push(problemAt(node, 'an indented block is missing'));
  }
  return problems;
}

export function syntaxProblems(root: SyntaxNode, grammar: Grammar, text: string): SyntaxProblem[] {
  const problems = [...parseErrors(root), ...(grammar === 'python' ? pythonProblems(root, text) : [])];
  return problems.sort((a, b) => a.line - b.line);
}
