import type { Import, ImportedName, ImportStatement } from '../imports';
import { ancestorOf, childrenOf, descendantsOf, field, rangeOf, spanOf, unquote } from '../nodes';
import type { SyntaxNode } from '../syntax';

export function readScriptImports(root: SyntaxNode): ImportStatement[] {
  return descendantsOf(root, 'import_statement', 'export_statement', 'call_expression').flatMap(
    (node) => (node.type === 'call_expression' ? readLoad(node) : readStatement(node)) ?? [],
  );
}

function sourceAt(literal: SyntaxNode): ImportStatement['source'] {
  return { start: literal.startIndex + 1, end: literal.endIndex - 1, text: unquote(literal) };
}

function readStatement(node: SyntaxNode): ImportStatement | undefined {
  const source = field(node, 'source');
  if (!source) return undefined;
  const kind = node.type === 'import_statement' ? 'import' : 'export';
  const clause = childrenOf(node).find(({ type }) => type === 'import_clause' || type === 'export_clause');
  const parts = childrenOf(clause).flatMap((part) => (part.type === 'named_imports' ? childrenOf(part) : [part]));
  const [namespace] = childrenOf(descendantsOf(node, 'namespace_export')[0]);
  return {
    ...rangeOf(node),
    kind,
    lines: spanOf(node),
    source: sourceAt(source),
    names: parts.map(readSpecifier),
    otherNames: kind === 'export' && !clause ? [{ local: namespace?.text ?? '*' }] : [],
    clause: clause && rangeOf(clause),
    isTopLevel: true,
    isForTypes: /^\w+ type\b/.test(node.text),
  };
}

function readSpecifier(part: SyntaxNode): ImportedName {
  const [name, alias] = [field(part, 'name'), field(part, 'alias')?.text];
  if (part.type === 'identifier') return { ...rangeOf(part), imported: 'default', local: part.text };
  if (!name) return { ...rangeOf(part), imported: '*', local: childrenOf(part)[0]?.text ?? '' };
  const isType = name.startIndex > part.startIndex;
  return { ...rangeOf(part), imported: name.text, local: alias ?? name.text, alias, isType };
}

/** A `require('x')` or an `import('x')`. */
function readLoad(call: SyntaxNode): ImportStatement | undefined {
  const callee = field(call, 'function');
  const isRequire = callee?.type === 'identifier' && callee.text === 'require';
  const [source] = isRequire || callee?.type === 'import' ? childrenOf(field(call, 'arguments')) : [];
  if (source?.type !== 'string') return undefined;
  const statement = ancestorOf(call, ['lexical_declaration', 'variable_declaration', 'expression_statement']) ?? call;
  const [only, another] = childrenOf(statement);
  const isWhole = isRequire && !another && (field(only, 'value') ?? only)?.id === call.id;
  const taken = namesTaken(call, isRequire);
  return {
    ...rangeOf(isWhole ? statement : call),
    ...taken,
    kind: isRequire ? 'require' : 'dynamic',
    lines: spanOf(statement),
    source: sourceAt(source),
    isTopLevel: isWhole && statement.parent?.type === 'program' && (taken.clause !== undefined || only?.id === call.id),
  };
}

/** What the code around such a call takes from its module. */
function namesTaken(call: SyntaxNode, isRequire: boolean): Pick<ImportStatement, 'names' | 'otherNames' | 'clause'> {
  const member = call.parent?.type === 'member_expression' ? call.parent : undefined;
  const holder = member?.parent ?? (call.parent?.type === 'await_expression' ? call.parent.parent : call.parent);
  const target = holder?.type === 'variable_declarator' ? field(holder, 'name') : undefined;
  if (member) {
    const imported = field(member, 'property')?.text;
    return { names: [], otherNames: target?.type === 'identifier' ? [{ imported, local: target.text }] : [] };
  }
  if (target) return readTarget(target, isRequire);
  const isPassedOn = field(holder, 'left')?.text === 'module.exports' || holder?.type === 'spread_element';
  return { names: [], otherNames: isPassedOn ? [{ local: '*' }] : [] };
}

/** The name or pattern to which a module is assigned. */
function readTarget(target: SyntaxNode, isRequire: boolean): ReturnType<typeof namesTaken> {
  const parts = target.type === 'object_pattern' ? childrenOf(target) : target.type === 'identifier' ? [target] : [];
  const names: ImportedName[] = [];
  const otherNames: Pick<Import, 'imported' | 'local'>[] = [];
  for (const part of parts) {
    const imported = part === target ? undefined : (field(part, 'key') ?? field(part, 'left') ?? part).text;
    const alias = field(part, 'value');
    const local = (alias ?? field(part, 'left') ?? part).text;
    if (isRequire && (alias ?? part).type.includes('identifier'))
      names.push({ ...rangeOf(part), imported: imported ?? '*', local, alias: alias?.text });
    else otherNames.push({ imported, local });
  }
  return { names, otherNames, clause: names.length > 0 && otherNames.length === 0 ? rangeOf(target) : undefined };
}
