import type { SourceFile } from '../../../../context/code/codebase';
import { isStandardModule } from '../../known/python';
import type { Replacement } from '../../rule';
import { occurrencesOf } from '../../scopes/occurrences';
import { replace } from '../answers';
import { boundUses, chainAfter } from '../uses';
import { membersTaken, splitModule, type ImportedName, type Statement } from './statements';
import { importText, moduleOrigin, moveOut } from './writing';

/** One mention of a module: the `from` part of a statement, or an `item` of a plain `import`. */
export interface Mention {
  readonly file: SourceFile;
  readonly statement: Statement;
  readonly item?: ImportedName;
  readonly module: string;
}

export function mentionsIn(file: SourceFile, statement: Statement): Mention[] {
  if (statement.from) return [{ file, statement, module: statement.from.text }];
  return statement.names.map((item) => ({ file, statement, item, module: item.name }));
}

export async function namesWanted({ file, statement, item }: Mention): Promise<string[]> {
  return item ? membersTaken(file, statement, item) : statement.names.map(({ name }) => name);
}

/** Names another module, in the statement and wherever the file spells the old one out. An empty name means the script's folder. */
export async function correctModule(mention: Mention, meant: string): Promise<Replacement[]> {
  const { statement, item } = mention;
  if (statement.from) {
    return [
      meant === ''
        ? replace({ start: statement.start, end: statement.names[0]?.start ?? 0 }, 'import ')
        : replace(statement.from, meant),
    ];
  }
  return item ? correctItem(mention, item, meant) : [];
}

async function correctItem(
  { file, statement, module }: Mention,
  item: ImportedName,
  meant: string,
): Promise<Replacement[]> {
  const { last } = splitModule(meant);
  if (item.alias !== undefined && !meant.startsWith('.')) return [replace(item, `${meant} as ${item.alias}`)];
  const inner = item.alias === undefined ? module.split('.').slice(1) : [];
  const uses = (await boundUses(file, statement, item.local)).filter((use) =>
    inner.every((part, index) => chainAfter(file, use)[index] === part),
  );
  const isTaken = (await occurrencesOf(file)).some(({ name, binding }) => name === last && binding);
  const isDotted =
    !meant.startsWith('.') && (inner.length > 0 || isStandardModule(meant)) && !(isTaken && last === meant);
  const local = item.alias ?? (isDotted ? meant : isTaken && last !== module ? module.replaceAll('.', '_') : last);
  const origin = isDotted ? { module: meant } : moduleOrigin(meant, local);
  const renamed =
    item.alias === undefined ? uses.map(({ start }) => replace({ start, end: start + module.length }, local)) : [];
  const text = importText(origin);
  return [
    ...(origin.name === undefined
      ? [replace(item, text.slice('import '.length))]
      : moveOut(file, statement, [item], [text])),
    ...renamed,
  ];
}
