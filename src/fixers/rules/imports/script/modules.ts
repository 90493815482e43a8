import path from 'node:path';
import type { Codebase, SourceFile } from '../../../../context/code/codebase';
import { nodeTypes } from '../../../../languages';
import type { ImportStatement } from '../../../../languages/imports';
import { packageAbove } from '../../../../languages/javascript/package-json';
import { resolvesLikeNode } from '../../../../languages/javascript/tsconfig';
import { descendantsOf, field } from '../../../../languages/nodes';
import { withSyntaxTree, type SyntaxNode } from '../../../../languages/syntax';
import { keysOfObject, statedExports, wholeExport } from '../../code/exports';
import { membersOfModuleFile } from '../../members/modules';
import type { KnownName } from '../../spelling/closest';

/** A default export, or a `module.exports` that is not an object literal. */
interface MainExport {
  readonly name?: string;
  readonly isCallable: boolean;
  /** Those of an object literal. */
  readonly keys: readonly string[];
}

export interface Exports {
  readonly file: SourceFile;
  readonly isModule: boolean;
  readonly names: readonly KnownName[];
  /** No name is exported besides these. */
  readonly complete: boolean;
  readonly main?: MainExport;
}

const bundlers = ['vite', 'webpack', 'next', 'nuxt', 'parcel', 'rollup', 'react-scripts', '@babel/core'];

export function isScript({ path }: Pick<SourceFile, 'path'>): boolean {
  return /\.[cm]?[jt]sx?$/.test(path);
}

export function isTypeScript({ path }: Pick<SourceFile, 'path'>): boolean {
  return /\.[cm]?tsx?$/.test(path);
}

export function hasModuleSyntax(file: SourceFile): boolean {
  return file.topLevelStatements.some(({ start }) =>
    /^\s*(?:import(?![\w$(.])|export\b)/.test(file.lines[start - 1] ?? ''),
  );
}

/** Whether Node takes a JavaScript file as an ES module, or a TypeScript file is written as one. */
export async function isModule(codebase: Codebase, file: SourceFile): Promise<boolean> {
  if (/\.[cm]js$/.test(file.path)) return file.path.endsWith('.mjs');
  if (isTypeScript(file)) return hasModuleSyntax(file) || !/\brequire\(|\bmodule\.exports\b/.test(file.text);
  return hasModuleSyntax(file) || (await packageAbove(codebase.project, file.path)).isModule;
}

/** Undefined for anything but a script. */
export async function exportsOf(codebase: Codebase, file: SourceFile | undefined): Promise<Exports | undefined> {
  if (!file || !isScript(file)) return undefined;
  const { names, complete } = await membersOfModuleFile(codebase, file);
  const main = await withSyntaxTree(file.path, file.text, (root) => mainExport(file, root));
  const named = names.filter(({ name }) => name !== 'default');
  return { file, isModule: hasModuleSyntax(file), names: named, complete, main };
}

function mainExport(file: SourceFile, root: SyntaxNode): MainExport | undefined {
  const stated = statedExports(root).find(({ name }) => name === 'default');
  const assigned = wholeExport(root);
  const value = stated?.value ?? (assigned?.type === 'object' ? undefined : assigned);
  if (!value) return undefined;
  const name = value.type === 'identifier' ? value.text : field(value, 'name')?.text;
  const isCallable =
    nodeTypes('function', 'signature', 'class').includes(value.type) ||
    file.definitions.some(({ kind, names, parent }) => !parent && kind !== 'variable' && names.includes(name ?? ''));
  const declared = descendantsOf(root, 'variable_declarator').find((node) => field(node, 'name')?.text === name);
  const object = [value, field(declared, 'value')].find((node) => node?.type === 'object');
  return { name, isCallable, keys: object ? keysOfObject(object).flatMap((key) => key.name ?? []) : [] };
}

export function hasExport({ names, main, isModule }: Exports, name: string): boolean {
  return name === 'default' ? main !== undefined || !isModule : names.some((other) => other.name === name);
}

/** What a statement must import to get `name`, which may be the module's main export. */
export function importedAs(
  offered: Exports | undefined,
  name: string,
  kind: ImportStatement['kind'],
): string | undefined {
  if (offered && hasExport(offered, name)) return name;
  return offered?.main?.name !== name ? undefined : kind === 'require' ? '*' : 'default';
}

/** How `file` names the project path `target`: with the ending that its runtime needs, or else in the style of `like`. */
export async function specifierFor(
  codebase: Codebase,
  file: SourceFile,
  target: string,
  like?: string,
): Promise<string> {
  const relative = path.posix.relative(path.posix.dirname(file.path), target);
  const full = relative.startsWith('../') ? relative : `./${relative}`;
  if (!/\.[cm]?[jt]sx?$/.test(target)) return full;
  const own = file.importStatements
    .map(({ source }) => source.text)
    .filter((text) => /^\.\.?\//.test(text) && !/\.(?:json|s?css|svg)$/.test(text));
  const sample = like ?? own[0];
  const hasEnding = sample !== undefined && /\.[cm]?[jt]sx?$/.test(sample);
  const bare = /\.[cm][jt]s$/.test(full)
    ? full.replace(/ts$/, 'js')
    : full.replace(/(?:(?<!\.)\/index)?(?:\.d)?\.[jt]sx?$/, '');
  if (!isTypeScript(file)) return hasEnding || (await isNativeModule(codebase, file)) ? full : bare;
  if (/\.[cm]?tsx?$/.test(sample ?? '')) return full;
  const isStrict =
    (await resolvesLikeNode(codebase.project, file.path)) &&
    (file.path.endsWith('.mts') || (await packageAbove(codebase.project, file.path)).isModule);
  return hasEnding || isStrict ? full.replace(/(?:\.d)?\.([cm]?)tsx?$/, '.$1js') : bare;
}

/** An ES module that no bundler or transpiler reads first, so that Node's own rules hold for it. */
export async function isNativeModule(codebase: Codebase, file: SourceFile): Promise<boolean> {
  if (!/\.m?js$/.test(file.path) || !(await isModule(codebase, file))) return false;
  const { allDependencies } = await packageAbove(codebase.project, file.path);
  return file.path.endsWith('.mjs') || !allDependencies.some((name) => bundlers.includes(name));
}
