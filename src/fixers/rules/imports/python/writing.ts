import type { SourceFile } from '../../../../context/code/codebase';
import { childrenOf, descendantsOf, field } from '../../../../languages/nodes';
import { withSyntaxTree, type SyntaxNode } from '../../../../languages/syntax';
import { isStandardModule } from '../../known/python';
import type { Replacement } from '../../rule';
import { insert, insertBelow, lineStart, nextLine, replace, type Range } from '../answers';
import { splitModule, statementsOf, type ImportedName, type Statement } from './statements';

/** `from module import name as alias`, or with no name `import module as alias`. */
export interface Origin {
  readonly module: string;
  readonly name?: string;
  readonly alias?: string;
}

function itemText({ module, name = module, alias = name }: Origin): string {
  return alias === name ? name : `${name} as ${alias}`;
}

export function importText(origin: Origin): string {
  return `${origin.name === undefined ? '' : `from ${origin.module} `}import ${itemText(origin)}`;
}

/** The import that binds a module to `local`. */
export function moduleOrigin(module: string, local: string): Origin {
  const { parent, last } = splitModule(module);
  return parent === '' ? { module, alias: local } : { module: parent, name: last, alias: local };
}

const moduleOf = ({ from, names }: Statement): string => from?.text ?? names[0]?.name ?? '';
const isDocstring = (node: SyntaxNode): boolean =>
  node.type === 'expression_statement' && childrenOf(node)[0]?.type === 'string';

/** Adds an import above the offset `firstUse`: to a statement of the same module, or else beside those of its kind. */
export async function addImport(file: SourceFile, origin: Origin, firstUse: number): Promise<Replacement> {
  const above = (await statementsOf(file)).filter(({ timing, end }) => timing === 'load' && end <= firstUse);
  const same = above.find(({ from, names }) => from?.text === origin.module && names[0]?.name !== '*');
  const last = origin.name === undefined ? undefined : same?.names.at(-1);
  if (same && last) {
    const lead = file.text.slice(lineStart(file.text, last.start), last.start);
    const item = itemText(origin);
    if (lead.trim() !== '') return insert(last.end, `, ${item}`);
    return file.text[last.end] === ','
      ? insertBelow(file.text, last.end, `${lead}${item},`)
      : insert(last.start, `${item},\n${lead}`);
  }
  const text = importText(origin);
  const kin = above.filter((statement) => isStandardModule(moduleOf(statement)) === isStandardModule(origin.module));
  const plainFirst = origin.name === undefined && isStandardModule(origin.module);
  const following = plainFirst ? kin.find((other) => other.from || moduleOf(other) > origin.module) : undefined;
  if (following) return insert(lineStart(file.text, following.start), `${text}\n`);
  const previous = kin.at(-1) ?? (isStandardModule(origin.module) ? undefined : above.at(-1));
  if (previous) return insertBelow(file.text, previous.end, kin.length > 0 ? text : `\n${text}`);
  return addAtTop(file, text);
}

/** Adds lines below a file's header: its `#!` and coding lines, opening comment, docstring and `__future__` imports. */
async function addAtTop(file: SourceFile, lines: string): Promise<Replacement> {
  const headerEnd = await withSyntaxTree(file.path, file.text, (root) => {
    const statements = childrenOf(root);
    const header = statements.filter(
      (node, index) => node.type === 'future_import_statement' || (index === 0 && isDocstring(node)),
    );
    return header.at(-1)?.endIndex;
  });
  const comment =
    /^(?:#.*\r?\n)+(?=\r?\n|import |from )|^(?:#!.*\r?\n)?(?:#.*coding[:=].*\r?\n)?/.exec(file.text)?.[0] ?? '';
  const end = headerEnd === undefined ? comment.length : nextLine(file.text, headerEnd);
  const blank = /^(?:[ \t]*\r?\n)*/.exec(file.text.slice(end))?.[0] ?? '';
  const isDefinition = /^(?:def |class |async |@)/.test(file.text.slice(end + blank.length));
  const before = headerEnd !== undefined || (blank !== '' && end > 0) ? '\n' : '';
  return replace({ start: end, end: end + blank.length }, `${before}${lines}\n${isDefinition ? '\n\n' : '\n'}`);
}

/** Takes `items` out of a statement, and puts `lines` after what is left of it. */
export function moveOut(
  file: SourceFile,
  statement: Statement,
  items: readonly ImportedName[],
  lines: readonly string[],
): Replacement[] {
  const text = lines.join(`\n${statement.indent}`);
  const kept = statement.names.filter((item) => !items.includes(item));
  const lastKept = kept.at(-1);
  if (!lastKept) return [replace(statement, text)];
  const removed = statement.names.flatMap((item, index) => {
    if (!items.includes(item)) return [];
    const [previous, next] = [statement.names[index - 1], statement.names[index + 1]];
    const isTrailing = item.start > lastKept.start;
    return replace(
      isTrailing ? { start: previous?.end ?? 0, end: item.end } : { start: item.start, end: next?.start ?? 0 },
      '',
    );
  });
  return lines.length === 0 ? removed : [...removed, insertBelow(file.text, statement.end, statement.indent + text)];
}

interface FunctionBody extends Range {
  readonly name: string;
  /** Where an import goes: at its first statement after the docstring. Undefined for a function on one line. */
  readonly opening?: { readonly at: number; readonly indent: string };
}

/** The bodies of a file's functions, each before those that it holds. */
async function functionBodies(file: SourceFile): Promise<FunctionBody[]> {
  const read = (node: SyntaxNode): FunctionBody[] => {
    const body = field(node, 'body');
    const first = childrenOf(body).find((statement, index) => index > 0 || !isDocstring(statement));
    if (!body || !first) return [];
    let top = first;
    const isOwnComment = (other: SyntaxNode | null): other is SyntaxNode =>
      other?.type === 'comment' && other.startPosition.column === first.startPosition.column;
    while (isOwnComment(top.previousSibling)) top = top.previousSibling;
    const at = lineStart(file.text, top.startIndex);
    const indent = file.text.slice(at, top.startIndex);
    const opening = indent.trim() === '' ? { at, indent } : undefined;
    return [{ start: body.startIndex, end: body.endIndex, name: field(node, 'name')?.text ?? '', opening }];
  };
  return (
    (await withSyntaxTree(file.path, file.text, (root) => descendantsOf(root, 'function_definition').flatMap(read))) ??
    []
  );
}

/** Puts each import in the outermost functions that hold its uses. Undefined when a use lies in none. */
export async function deferImports(
  file: SourceFile,
  wanted: readonly { readonly origin: Origin; readonly uses: readonly Range[] }[],
): Promise<{ functions: string[]; replacements: Replacement[] } | undefined> {
  const bodies = await functionBodies(file);
  const lines = new Map<FunctionBody, Set<string>>();
  for (const { origin, uses } of wanted) {
    for (const use of uses) {
      const body = bodies.find(({ start, end }) => start <= use.start && use.end <= end);
      if (!body?.opening) return undefined;
      lines.set(body, (lines.get(body) ?? new Set<string>()).add(`${body.opening.indent}${importText(origin)}\n`));
    }
  }
  return {
    functions: [...lines.keys()].map(({ name }) => name),
    replacements: [...lines].map(([{ opening }, texts]) => insert(opening?.at ?? 0, `${[...texts].join('')}\n`)),
  };
}
