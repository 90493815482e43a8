import path from 'node:path';
import type { Import } from '../../../languages/imports';
import { childrenOf, descendantsOf, field } from '../../../languages/nodes';
import type { SyntaxNode } from '../../../languages/syntax';
import { escapeRegExp } from '../../../system/text';
import { hasKeyword, readAssignment, readEntry } from '../code/syntax';
import { nodeAt, type Code } from '../code/trees';
import { parseData } from './data-files';
import { gather, nextStep, unknown, type Flow, type Value } from './values';

/** What importing or requiring `module` in a file gives. */
export async function valuesOfModule(flow: Flow, from: Code, module: string): Promise<Value[]> {
  if (module.endsWith('.json') && !from.isPython) {
    const name = path.posix.join(path.posix.dirname(from.file.path), module);
    return parseData(flow, [{ kind: 'file', name }], 'json');
  }
  const file = await flow.trees.codebase.load(from.file, module);
  const code = file && (await flow.trees.of(file));
  if (!code) return module.startsWith('.') ? unknown : [{ kind: 'library', name: module.replace(/^node:/, '') }];
  const whole = code.isPython ? undefined : assignedTo(code, /^module\.exports$/);
  return whole && whole.type !== 'object' ? flow.valuesOf(whole) : [{ kind: 'module', code }];
}

export async function valuesOfImport(flow: Flow, from: Code, item: Import): Promise<Value[]> {
  const { imported, module } = item;
  const [submodule] = await flow.trees.codebase.submodule(from.file, item);
  if (submodule !== undefined)
    return valuesOfModule(flow, from, module.endsWith('.') ? `${module}${imported}` : `${module}.${imported}`);
  const modules = await valuesOfModule(flow, from, module);
  if (imported === undefined) return modules;
  return gather(modules, async (value) => {
    const isDefault = imported === 'default';
    if (value.kind === 'module')
      return (await valuesOfExport(flow, value.code, imported)) ?? (isDefault ? [value] : unknown);
    if (isDefault) return [value];
    return value.kind === 'library' ? [{ kind: 'library', name: `${value.name}.${imported}` }] : unknown;
  });
}

/** Undefined when the module shows no such name. */
export async function valuesOfExport(outer: Flow, code: Code, name: string): Promise<Value[] | undefined> {
  const flow = nextStep(outer);
  if (!flow) return unknown;
  if (!code.isPython) {
    const whole = assignedTo(code, /^module\.exports$/);
    const listed = childrenOf(whole).find((entry) => readEntry(entry).key.text === name);
    const statement =
      name === 'default' ? childrenOf(code.root).find((node) => hasKeyword(node, 'default')) : undefined;
    const renamed = descendantsOf(code.root, 'export_specifier').find((node) => field(node, 'alias')?.text === name);
    const value =
      field(listed, 'value') ??
      listed ??
      assignedTo(code, new RegExp(`^(?:module\\.)?exports\\.${escapeRegExp(name)}$`)) ??
      field(statement, 'declaration') ??
      field(statement, 'value') ??
      field(renamed, 'name');
    if (value) return flow.valuesOf(value);
    if (whole) return undefined;
  }
  const bound = code.occurrences.findLast((item) => item.name === name && item.binding && item.scope.kind === 'module');
  if (bound) return flow.valuesOf(nodeAt(code, bound));
  for (const item of code.file.imports.filter(({ local }) => local === '*' || local === name)) {
    const values = await valuesOfImport(flow, code, { imported: name, ...item });
    if (values.some(({ kind }) => kind !== 'unknown')) return values;
  }
  return undefined;
}

function assignedTo(code: Code, pattern: RegExp): SyntaxNode | undefined {
  const statements = childrenOf(code.root).filter(({ type }) => type === 'expression_statement');
  const assignments = statements.map((statement) => readAssignment(childrenOf(statement)[0]));
  return assignments.findLast(({ target }) => pattern.test(target?.text ?? ''))?.value;
}
