import * as fs from 'node:fs/promises';
import path from 'node:path';
import { pathWithin } from '../../system/project';
import { withSyntaxTree, type SyntaxNode } from '../../languages/syntax';
import { nodeTypes } from '../../languages';
import type { PackageLookup } from '../../languages/support';
import { ancestorOf, childrenOf, descendantsOf, field } from '../../languages/nodes';
import { readPackage, readSmall } from './package-files';

export interface Wanted {
  readonly name: string;
  /** Its class, where that is known. */
  readonly owner?: string;
  /** The file, relative to the package, and the line that a frame gives. */
  readonly file?: string;
  readonly line?: number;
}

const longestParameters = 400;
const mostParsed = 12;
const declarationTypes = nodeTypes('function', 'signature');
const ownerTypes = nodeTypes('class', 'type');

function nameOf(node: SyntaxNode | undefined): string {
  const given = ['name', 'left', 'key'].map((name) => field(node?.parent, name)).find(Boolean);
  const isAnonymous = field(node?.parent, 'value')?.id === node?.id || field(node?.parent, 'right')?.id === node?.id;
  return ((isAnonymous ? given : undefined) ?? field(node, 'name'))?.text.split('.').at(-1) ?? '';
}

/** A long list gives up its types and defaults, so that every name is kept. */
function parametersOf(node: SyntaxNode): string {
  const list = field(node, 'parameters');
  const parameters = list ? childrenOf(list).map(({ text }) => text) : [field(node, 'parameter')?.text ?? ''];
  const isLong = parameters.join().length > longestParameters;
  const brief = (text: string): string =>
    text.replace(/^([*.]*[\w$]+\??)\s*[:=][^]*/, (_, name: string) => (text.includes('=') ? `${name}=…` : name));
  return `(${(isLong ? parameters.map(brief) : parameters).join(', ')})`;
}

interface Declaration {
  readonly text: string;
  readonly owner: string;
  readonly holdsLine: boolean;
}

async function declarationsIn(file: string, source: string, { name, owner, line = 0 }: Wanted): Promise<Declaration[]> {
  const found = await withSyntaxTree(file, source, (root) =>
    descendantsOf(root, ...declarationTypes).flatMap((node) => {
      const [own, holder] = [nameOf(node), nameOf(ancestorOf(node, ownerTypes))];
      const isNamed = own === name || field(node, 'name')?.text === name;
      const builds = holder === name && /^(?:__init__|constructor)$/.test(own);
      if ((!isNamed && !builds) || (owner !== undefined && holder !== owner)) return [];
      const parameters = parametersOf(node);
      const result = field(node, 'return_type')?.text.replace(/^(?!:)/, ' -> ') ?? '';
      const text = `${holder && `${holder}.`}${builds ? own : name}${parameters}${result}`.replace(/\s+/g, ' ');
      const holdsLine = node.startPosition.row < line && line <= node.endPosition.row + 1;
      return [{ text, owner: builds ? '' : holder, holdsLine }];
    }),
  );
  return found ?? [];
}

/** A function's declaration in an installed package's own source. Nothing is imported or run. */
export async function findSignature(
  home: string,
  packages: PackageLookup,
  wanted: Wanted,
): Promise<string | undefined> {
  if (wanted.file !== undefined) {
    const file = await fs.realpath(path.join(home, wanted.file)).catch(() => undefined);
    const isInside = file !== undefined && pathWithin(await fs.realpath(home), file) !== undefined;
    const found = isInside ? await declarationsIn(file, await readSmall(file), wanted) : [];
    const best = found.findLast(({ holdsLine }) => holdsLine) ?? found.at(-1);
    if (best) return best.text;
  }
  const mentions = packages.declares(wanted.name);
  const methods: Declaration[] = [];
  let parsed = 0;
  for await (const { file, source } of readPackage(home, packages.sources)) {
    if (!mentions.test(source) || !source.includes(wanted.owner ?? '')) continue;
    const found = await declarationsIn(file, source, wanted);
    // Python's overloads come before the function itself.
    const plain = found.findLast(({ owner }) => owner === (wanted.owner ?? ''));
    if (plain) return plain.text;
    methods.push(...found);
    if (++parsed === mostParsed) break;
  }
  // Of several classes' methods, none is known to be the one.
  return new Set(methods.map(({ owner }) => owner)).size === 1 ? methods.at(-1)?.text : undefined;
}
