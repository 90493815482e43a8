import type { Codebase, SourceFile } from '../../context/code/codebase';
import { languageOf } from '../../languages';
import { descendantsOf } from '../../languages/nodes';
import { wordPattern } from '../../system/text';
import { withSyntaxTree } from '../../languages/syntax';
import type { RuleFix } from './rule';
import { occurrencesOf } from './scopes/occurrences';

/** Whether the project has a module of this name, or defines or imports the name anywhere: then it needs an import. */
export async function isImportable(codebase: Codebase, near: SourceFile, name: string): Promise<boolean> {
  const others = (await codebase.mentioning(name, near.path)).filter(({ path }) => path !== near.path);
  const hasName = ({ definitions, imports }: SourceFile): boolean =>
    definitions.some(({ names, parent }) => !parent && names.includes(name)) ||
    imports.some(({ local }) => local === name);
  if (others.some(hasName)) return true;
  const modules = await codebase.resolve(near, languageOf(near.path)?.name === 'javascript' ? `./${name}` : name);
  return modules.some((path) => path !== near.path);
}

/**
 * Corrects a name where it is defined, when its user spells it well. Undefined unless that is safe:
 * one file holds every mention, none is in a string, and no variable would change its meaning.
 */
export async function correctDefinition(
  codebase: Codebase,
  near: SourceFile,
  misspelt: string,
  meant: string,
): Promise<RuleFix | undefined> {
  const [file, another] = await codebase.mentioning(misspelt, near.path);
  if (!file || another || file.imports.some(({ module, imported }) => module === misspelt || imported === misspelt))
    return undefined;
  const bound = (await occurrencesOf(file)).filter(({ binding }) => binding).map(({ name }) => name);
  if (bound.includes(misspelt) && bound.includes(meant)) return undefined;
  const mentions = [...file.text.matchAll(wordPattern(misspelt, 'g'))];
  const replacements = mentions.map(({ index }) => ({ start: index, end: index + misspelt.length, text: meant }));
  const isQuoted = await withSyntaxTree(file.path, file.text, (root) =>
    descendantsOf(root, 'string_content', 'string_fragment').some(({ text }) => wordPattern(misspelt).test(text)),
  );
  const rootCause = `\`${meant}\` is misspelt as \`${misspelt}\` where ${file.path} defines it, so the correct spelling is not found.`;
  return isQuoted ? undefined : { rootCause, edits: [{ file, replacements }] };
}

/** Whether some file reads a property of this name, after a dot, in quotes or by destructuring. */
export async function isReadAsProperty(codebase: Codebase, near: SourceFile, name: string): Promise<boolean> {
  const word = wordPattern(name).source;
  const read = new RegExp(`(?:(?<!\\.)\\.|['"])${word}|${word}[^{}();]*\\}\\s*(?:=|of\\b|\\)\\s*(?:=>|\\{))`, 'u');
  return [near, ...(await codebase.mentioning(name, near.path))].some(({ text }) => read.test(text));
}
