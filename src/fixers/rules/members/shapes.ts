import { readProjectFile } from '../../../files/read';
import type { RecordedValue } from '../../../failures/recording';
import type { SyntaxNode } from '../../../languages/syntax';
import type { Lookup } from '../code/lookups';
import { codeOf } from '../code/trees';
import { lineageOf, ownMembers } from '../flow/classes';
import { columnsOf } from '../flow/data-files';
import type { Flow, Value } from '../flow/values';
import { isData } from '../scopes/scopes';
import { joinMembers, listedMembers, unknownMembers, type Members } from './members';
import { membersOfModuleFile } from './modules';

const emptyBases = /^(?:\w+\.)?(?:object|ABC|Generic|Protocol|Exception|(?:Int|Str)?Enum|NamedTuple)$/;
const dynamicMembers = /__getattr(?:ibute)?__|\bsetattr\(|__dict__|Object\.assign\(this|\bthis\[|new Proxy\(/;

type Where = Pick<Lookup, 'node' | 'space'>;

/** The names that a lookup could find on a value. */
export async function shapeOf(flow: Flow, value: Value, where: Where): Promise<Members> {
  const { isPython, language } = codeOf(where.node);
  const isKey = where.space === 'key';
  switch (value.kind) {
    case 'mapping':
      if (isKey !== (isPython && !value.isRecord)) break;
      return { names: [...value.entries.keys()].map((name) => ({ name })), complete: value.complete };
    case 'class':
    case 'instance':
      // An enumeration's members are also its keys.
      return isKey && value.kind === 'instance' ? unknownMembers : shapeOfClass(flow, value.node);
    case 'module': {
      // A lookup can reach in brackets what an import cannot name.
      const { names, complete } = await membersOfModuleFile(flow.trees.codebase, value.code.file);
      return { names: names.map((member) => ({ ...member, onlyRival: false })), complete };
    }
    case 'library':
      return isKey ? unknownMembers : listedMembers(language.membersOfLibrary(value.name));
    case 'file': {
      const table = /sv$/i.test(value.name)
        ? await readProjectFile(flow.trees.codebase.project, value.name)
        : undefined;
      return { names: table === undefined ? [] : columnsOf(table).map((name) => ({ name })), complete: false };
    }
    default:
  }
  return isKey ? unknownMembers : listedMembers(language.membersOfKind(value.kind));
}

export const shapesOf = (flow: Flow, values: readonly Value[], where: Where): Promise<Members[]> =>
  Promise.all(values.map((value) => shapeOf(flow, value, where)));

export async function shapeOfClass(flow: Flow, node: SyntaxNode): Promise<Members> {
  const { classes, foreign } = await lineageOf(flow, node);
  const own = classes.map((item): Members => ({
    names: ownMembers(item).map(({ name, kind, value }) => ({
      name,
      callable: kind === 'method' || (isData(value) ? false : undefined),
    })),
    complete: !dynamicMembers.test(item.text),
  }));
  const inherited = foreign.map(async (base) => {
    if (base.kind !== 'library') return shapeOf(flow, base, { node, space: 'attribute' });
    return listedMembers(emptyBases.test(base.name) ? [] : codeOf(node).language.membersOfLibrary(`${base.name}()`));
  });
  return joinMembers([...own, ...(await Promise.all(inherited))]);
}

export function shapeOfRecorded(value: RecordedValue | undefined, { node, space }: Where): Members | undefined {
  if (!value) return undefined;
  const { keys = [], columns = [], attributes = [] } = value;
  const isObject = !codeOf(node).isPython && value.type !== 'Map';
  const names = space === 'key' ? [...keys, ...columns] : [...attributes, ...columns, ...(isObject ? keys : [])];
  return names.length > 0 ? { names: names.map((name) => ({ name })), complete: !value.cut } : undefined;
}
