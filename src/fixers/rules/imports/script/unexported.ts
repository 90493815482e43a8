import path from 'node:path';
import type { Codebase, SourceFile } from '../../../../context/code/codebase';
import { childrenOf, descendantsOf, field, rangeOf } from '../../../../languages/nodes';
import { withSyntaxTree } from '../../../../languages/syntax';
import { flatMapAsync } from '../../../../system/lists';
import { wholeExport } from '../../code/exports';
import { insert, insertBelow, offsetOf } from '../../edits';
import type { FileEdit, Replacement } from '../../rule';
import { likelyNames } from '../likeness';
import { importsOfFile, namesWanted } from '../sites';
import { hasExport, isModule, type Exports } from './modules';
import { addToList, semicolon } from './writing';

const declaration = /^(?:async |abstract )?(?:function|class|const|let|var|interface|type|enum)\b/;

/** Where a file declares a name at its top level, unless the name says that it is private. */
function declarationOf(file: SourceFile, name: string): number | undefined {
  const definition = file.definitions.find(({ names, parent }) => !parent && names.includes(name));
  if (!definition || name.startsWith('_') || !declaration.test(file.lines[definition.start - 1] ?? ''))
    return undefined;
  return offsetOf(file.text, definition.start);
}

/**
 * Exports `name`, and the other definitions that importers ask for in vain, which in CommonJS may fail nowhere.
 * Undefined when the module does not declare the name, or its way of exporting is not a plain one.
 */
export async function exportWanted(codebase: Codebase, offered: Exports, name: string): Promise<FileEdit | undefined> {
  const { file } = offered;
  if (declarationOf(file, name) === undefined) return undefined;
  const isLeftOut = (other: string): boolean =>
    !hasExport(offered, other) && !likelyNames(file, other, offered.names).some(({ sure }) => sure);
  const others = offered.complete ? (await namesAskedOf(codebase, file)).filter(isLeftOut) : [];
  const replacements = await addExports(file, [...new Set([name, ...others])], await isModule(codebase, file));
  return replacements.length > 0 ? { file, replacements } : undefined;
}

async function namesAskedOf(codebase: Codebase, home: SourceFile): Promise<string[]> {
  const { name, dir } = path.posix.parse(home.path);
  const word = name === 'index' && dir !== '' ? path.posix.basename(dir) : name;
  return flatMapAsync(await codebase.mentioning(word, home.path), async (file) =>
    flatMapAsync(await importsOfFile(codebase, file, home.path), (statement) => namesWanted(file, statement)),
  );
}

async function addExports(file: SourceFile, names: readonly string[], isEsModule: boolean): Promise<Replacement[]> {
  const declared = names.flatMap((name) => {
    const at = declarationOf(file, name);
    return at === undefined ? [] : [{ name, at }];
  });
  const atEnd = (lines: string): Replacement => insertBelow(file.text, file.text.length - 1, lines + semicolon(file));
  if (!isEsModule && !/\bexports\b/.test(file.text))
    return [atEnd(`\nmodule.exports = { ${declared.map(({ name }) => name).join(', ')} }`)];
  const added = await withSyntaxTree(file.path, file.text, (root) => {
    const assigned = descendantsOf(root, 'assignment_expression');
    const whole = wholeExport(root);
    const clause = descendantsOf(root, 'export_clause').findLast((node) => !field(node.parent, 'source'));
    const last = childrenOf(clause ?? (whole?.type === 'object' ? whole : undefined)).at(-1);
    const prefix = whole
      ? 'module.exports.'
      : assigned.map((node) => /^(?:module\.)?exports\./.exec(node.text)?.[0]).find(Boolean);
    return declared.flatMap(({ name, at }) => {
      const isHoisted = /^(?:async )?function\b/.test(file.text.slice(at, at + 20));
      if (last && (last.startIndex > at || isHoisted)) return addToList(file, rangeOf(last), name);
      if (isEsModule) return insert(at, 'export ');
      return prefix && (!whole || whole.type === 'object') ? atEnd(`${prefix}${name} = ${name}`) : [];
    });
  });
  return added ?? [];
}
