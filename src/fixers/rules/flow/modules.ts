import path from 'node:path';
import type { Import } from '../../../languages/imports';
import type { SyntaxNode } from '../../../languages/syntax';
import { exportsIn, wholeExport } from '../code/exports';
import { statementOf } from '../code/syntax';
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
  const whole = code.isPython ? undefined : wholeExport(code.root);
  return isAtTop(whole) && whole?.type !== 'object' ? flow.valuesOf(whole) : [{ kind: 'module', code }];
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
    const exported = exportsIn(code.root).findLast(
      (other) => other.name === name && !other.isPassedOn && isAtTop(other.value),
    );
    if (exported) return flow.valuesOf(exported.value);
    if (isAtTop(wholeExport(code.root))) return undefined;
  }
  const bound = code.occurrences.findLast((item) => item.name === name && item.binding && item.scope.kind === 'module');
  if (bound) return flow.valuesOf(nodeAt(code, bound));
  for (const item of code.file.imports.filter(({ local }) => local === '*' || local === name)) {
    const values = await valuesOfImport(flow, code, { imported: name, ...item });
    if (values.some(({ kind }) => kind !== 'unknown')) return values;
  }
  return undefined;
}

/** What a function or a branch exports may never be set. */
const isAtTop = (node: SyntaxNode | undefined): boolean => node !== undefined && !statementOf(node).parent?.parent;
