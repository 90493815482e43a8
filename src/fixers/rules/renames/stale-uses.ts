import { Codebase } from '../../../context/code/codebase';
import { nodeTypes } from '../../../languages';
import type { Import } from '../../../languages/imports';
import { ancestorOf, descendantsOf, field, holdsLine, isField } from '../../../languages/nodes';
import type { SyntaxNode } from '../../../languages/syntax';
import { wordPattern } from '../../../system/text';
import { callsNamed, readSignature } from '../code/calls';
import { lookupsNamed, renameLookup, subjectOf, type Lookup } from '../code/lookups';
import { replaceNode } from '../code/node-edits';
import { lettersOf, plainText, statementOf } from '../code/syntax';
import { codeOf, nodeAt, type Code } from '../code/trees';
import { isKnown, ofKind } from '../flow/values';
import { hasName, joinMembers } from '../members/members';
import { shapesOf } from '../members/shapes';
import type { FileEdit, ProjectInput } from '../rule';
import { scopeOf } from '../scopes/scopes';
import type { Rename } from './find-renames';

const mostLookups = 300;
const lineOf = (node: SyntaxNode): number => node.startPosition.row + 1;

/** The project as it would be with one file of another text. In it the old name still resolves. */
function codebaseWith({ project, signal }: Codebase, path: string, text: string): Codebase {
  return new Codebase({ ...project, overlay: new Map([...project.overlay, [path, text]]) }, signal);
}

const namesIn = (code: Code, item: Import, name: string): SyntaxNode[] =>
  descendantsOf(code.root, ...nodeTypes('name')).filter((node) => node.text === name && holdsLine(item, lineOf(node)));

const isModuleName = (node: SyntaxNode): boolean =>
  [node.parent, ancestorOf(node, ['relative_import'])].some((above) => above && isField(above, 'module_name'));

/** The uses of a name that a file imports or lacks. A local variable of that name is another thing. */
function variableEdits(code: Code, { old, fresh }: Rename): FileEdit[] {
  return code.occurrences.flatMap((use) => {
    const home = use.name === old ? scopeOf(old, use.scope) : null;
    const isImported = home?.kind === 'module' || home?.bindings.get(old)?.every(({ kind }) => kind === 'import');
    if (home !== undefined && !isImported) return [];
    const node = nodeAt(code, use);
    const keepsKey =
      node.type === 'shorthand_property_identifier' && !/^(?:module\.)?exports\b/.test(statementOf(node).text);
    return [replaceNode(node, keepsKey ? `${old}: ${fresh}` : fresh)];
  });
}

/** Every import and use that led to the renamed function, class or variable. */
export async function topLevelEdits(
  { codebase }: ProjectInput,
  rename: Rename,
  codes: readonly Code[],
): Promise<FileEdit[]> {
  const { old, fresh, path } = rename;
  const home = await codebase.open(path);
  if (!home || home.definitions.some(({ names, parent }) => !parent && names.includes(old))) return [];
  const before = codebaseWith(
    codebase,
    path,
    home.text.replace(wordPattern(fresh, 'g'), () => old),
  );
  const edits: FileEdit[] = [];
  for (const code of codes) {
    const file = await before.open(code.file.path);
    const leadsThere = async (name = ''): Promise<boolean> => {
      const found = file && (await before.find(file, name));
      return found?.file.path === path && found.definition.names.includes(old);
    };
    const isOwnName = code.file.imports.some(({ local, imported }) => local === old && imported !== old);
    if (!isOwnName && (await leadsThere(old))) {
      // The new name must not be caught by a variable that has it already.
      const isTaken = code.occurrences.some(
        ({ name, binding }) => name === fresh && binding && binding.kind !== 'import',
      );
      if (isTaken && code.file.path !== path) return [];
      const listed = descendantsOf(code.root, 'string').filter(
        (node) => plainText(node) === old && statementOf(node).text.startsWith('__all__'),
      );
      edits.push(...variableEdits(code, rename), ...listed.map((node) => replaceNode(lettersOf(node), fresh)));
    }
    for (const item of code.file.imports) {
      const nodes = item.imported === old && (await leadsThere(item.local)) ? namesIn(code, item, old) : [];
      edits.push(...nodes.filter((node) => !isModuleName(node)).map((node) => replaceNode(node, fresh)));
    }
    for (const lookup of lookupsNamed(code, old).filter(({ form }) => form === 'dot'))
      if (await leadsThere(`${lookup.receiver.text}.${old}`)) edits.push(renameLookup(lookup, fresh));
  }
  return edits;
}

/** Every import of the module's old file, and in Python every use of the name that it bound. */
export async function moduleEdits(
  { codebase }: ProjectInput,
  rename: Rename,
  codes: readonly Code[],
): Promise<FileEdit[]> {
  const { old, fresh, path } = rename;
  const before = codebaseWith(codebase, path, '');
  const edits: FileEdit[] = [];
  for (const code of codes) {
    for (const item of code.file.imports) {
      const isModule = (await before.resolve(code.file, item.module)).includes(path);
      if (!isModule && !(await before.submodule(code.file, item)).includes(path)) continue;
      if (!code.isPython) {
        const at = item.module.lastIndexOf(old);
        const text = item.module.slice(0, at) + fresh + item.module.slice(at + old.length);
        const strings = descendantsOf(code.root, 'string').filter((node) => at >= 0 && plainText(node) === item.module);
        edits.push(...strings.map((node) => replaceNode(lettersOf(node), text)));
        continue;
      }
      const isFrom = isModule && item.imported !== undefined;
      const nodes = namesIn(code, item, old).filter((node) => isModuleName(node) === (isFrom || item.local === '*'));
      edits.push(...nodes.slice(-1).map((node) => replaceNode(node, fresh)));
      if (!isFrom && item.local === old) edits.push(...variableEdits(code, rename));
      const dotted = lookupsNamed(code, old).filter(({ node }) => node.text === item.local);
      edits.push(...dotted.map((lookup) => renameLookup(lookup, fresh)));
    }
  }
  return edits;
}

async function keywordEdits(
  { flow }: ProjectInput,
  { old, fresh, owners }: Rename,
  codes: readonly Code[],
): Promise<FileEdit[]> {
  const edits: FileEdit[] = [];
  for (const call of codes.flatMap((code) => [...new Set(owners)].flatMap((owner) => callsNamed(code, owner)))) {
    const keyword = field(call.keywords.get(old), 'name');
    const callees = keyword ? await flow.valuesOf(call.callee) : [];
    const takesOld = ofKind(callees, 'function').some(({ node }) =>
      readSignature(node).parameters.some(({ name }) => name === old),
    );
    if (keyword && !takesOld && ofKind(callees, 'library').length === 0) edits.push(replaceNode(keyword, fresh));
  }
  return edits;
}

/**
 * The sets of edits worth a run, for a member, a key or a parameter. The first has the lookups that failed or whose value
 * has the new name. Where the code does not show a value, each further set adds the lookups on one more variable.
 */
export async function innerEdits(input: ProjectInput, rename: Rename, codes: readonly Code[]): Promise<FileEdit[][]> {
  const { flow } = input;
  const frames = await input.frames();
  const hasFailed = ({ nameNode }: Lookup): boolean =>
    frames.some(({ file, line }) => file.path === codeOf(nameNode).file.path && line === lineOf(nameNode));
  const [stale, open]: [Lookup[], Lookup[]] = [[], []];
  for (const lookup of codes.flatMap((code) => lookupsNamed(code, rename.old)).slice(0, mostLookups)) {
    const holders = (await flow.holdersOf(lookup)).filter(isKnown);
    const shapes = await shapesOf(flow, holders, lookup);
    if (hasName(joinMembers(shapes), rename.old)) continue;
    if (hasName(joinMembers(shapes), rename.fresh) || hasFailed(lookup)) stale.push(lookup);
    else if (shapes.every(({ names }) => names.length === 0)) open.push(lookup);
  }
  const variableOf = (lookup: Lookup): string => `${lookup.space} ${subjectOf(lookup).text}`;
  const keywords = await keywordEdits(input, rename, codes);
  const editsWith = (variables: readonly string[]): FileEdit[] => [
    ...keywords,
    ...[...stale, ...open.filter((lookup) => variables.includes(variableOf(lookup)))].map((lookup) =>
      renameLookup(lookup, rename.fresh),
    ),
  ];
  // `self` is another object in every class.
  const known = stale.map(variableOf).filter((variable) => !/ (?:self|this|cls)$/.test(variable));
  const others = [...new Set(open.map(variableOf))].filter((variable) => !known.includes(variable));
  return [editsWith(known), ...others.map((variable) => editsWith([...known, variable]))];
}
