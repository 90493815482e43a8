import { remember } from '../system/remember';
import { grammarFor } from './syntax';
import { go } from './go';
import { java } from './java';
import { javascript } from './javascript';
import { python } from './python';
import { rust } from './rust';
import type { LanguageSupport, NodeKind } from './support';

export const languages: readonly LanguageSupport[] = [python, javascript, go, java, rust];

export function languageOf(file: string): LanguageSupport | undefined {
  const grammar = grammarFor(file);
  return grammar && languages.find(({ grammars }) => grammars.includes(grammar));
}

export function typesIn({ nodes }: LanguageSupport, ...kinds: NodeKind[]): string[] {
  return kinds.flatMap((kind) => nodes[kind]?.split(/\s+/) ?? []);
}

/** The node types of these kinds in all the grammars. */
export function nodeTypes(...kinds: NodeKind[]): string[] {
  return [...new Set(languages.flatMap((language) => typesIn(language, ...kinds)))];
}

const typesByKind = new Map<NodeKind, ReadonlySet<string>>();

export function isKind(node: { readonly type: string } | null | undefined, ...kinds: NodeKind[]): boolean {
  const type = node?.type ?? '';
  return kinds.some((kind) => remember(typesByKind, kind, () => new Set(nodeTypes(kind))).has(type));
}

export const functionTypes: readonly string[] = nodeTypes('function', 'lambda');
export const classTypes: readonly string[] = nodeTypes('class');
export const callTypes: readonly string[] = nodeTypes('call');
export const loopTypes: readonly string[] = nodeTypes('loop');
