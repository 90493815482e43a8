import type { SourceFile } from '../../../../context/code/codebase';
import { childrenOf, field, rangeOf } from '../../../../languages/nodes';
import { withSyntaxTree } from '../../../../languages/syntax';
import { editDistance } from '../../../../system/edit-distance';
import { wholeExport } from '../../code/exports';
import { edit, replace } from '../../edits';
import type { FileEdit, Replacement, Rule } from '../../rule';
import { importedPaths, withFilesMentioning } from '../sites';
import { hasModuleSyntax, isScript } from './modules';

const failedUse = /is not (?:a function|a constructor|iterable)|\bundefined\b|^modules is not defined/;
const mayLoseExports = /^(?:exports\s*=|modules\.export|module\.(?!exports\b)[eE]\w+)/m;

/** `module.export = …` or `exports = …`, which leave a CommonJS module with nothing exported. */
export const lostExports: Rule = async ({ failure, codebase, file }) => {
  if (!isScript(file) || !failedUse.test(failure.message)) return undefined;
  for (const path of [file.path, ...(await importedPaths(codebase, file))]) {
    const home = await codebase.open(path);
    const [first] = home ? await corrections(home) : [];
    if (!home || !first) continue;
    const edits: FileEdit[] = [];
    for (const other of await withFilesMentioning(codebase, home, '', mayLoseExports))
      edits.push(edit(other, ...(await corrections(other))));
    const written = home.text.slice(first.start, first.end);
    return { rootCause: `${home.path} sets \`${written}\`, but only \`module.exports\` is exported.`, edits };
  }
  return undefined;
};

async function corrections(file: SourceFile): Promise<Replacement[]> {
  if (!mayLoseExports.test(file.text) || hasModuleSyntax(file)) return [];
  const found = await withSyntaxTree(file.path, file.text, (root) => {
    if (wholeExport(root)) return [];
    return childrenOf(root).flatMap((statement) => {
      const [assignment] = childrenOf(statement);
      const target = assignment?.type === 'assignment_expression' ? field(assignment, 'left') : undefined;
      const written = /^modules?\.\w+|^exports$/.exec(target?.text ?? '')?.[0];
      if (!target || written === undefined) return [];
      const isMisspelling = written === 'exports' || [1, 2].includes(editDistance(written, 'module.exports'));
      const { start } = rangeOf(target);
      return isMisspelling ? [replace({ start, end: start + written.length }, 'module.exports')] : [];
    });
  });
  return found ?? [];
}
