import { readFile, realpath } from 'node:fs/promises';
import path from 'node:path';
import { classTypes, languageOf, nodeTypes, typesIn } from '../context/code/languages';
import { listFiles } from '../context/files/listing';
import { hasSourceMap } from '../context/paths/source-map';
import { withSyntaxTree, type SyntaxNode } from '../system/syntax';
import type { FunctionSite } from './backend';

const mostSites = 50;
export const sourceExtensions = { python: /\.pyw?$/, javascript: /\.[cm]?[jt]sx?$/ };
const runsNothing = ['comment', 'type_alias_declaration', ...nodeTypes('function', 'signature', 'type')];

function sitesIn(root: SyntaxNode, file: string, name: string, owner: string | undefined): FunctionSite[] {
  const language = languageOf(file);
  if (!language) return [];
  return root.descendantsOfType(typesIn(language, 'function')).flatMap((node) => {
    const body = node?.childForFieldName('body');
    if (!node || !body || !language.namesOf(node).includes(name)) return [];
    let holder = node.parent;
    while (holder && !classTypes.includes(holder.type)) holder = holder.parent;
    const isMethod = owner !== undefined && holder !== null && language.namesOf(holder).includes(owner);
    if (owner !== undefined && !isMethod && path.parse(file).name !== owner) return [];
    const isBlock = body.type === 'statement_block';
    const first = isBlock ? body.namedChildren.find((child) => child && !runsNothing.includes(child.type)) : body;
    const { row, column } = (first ?? body.lastChild ?? body).startPosition;
    return [{ file, line: row + 1, column, name, ...(isMethod && { owner }) }];
  });
}

/** Where each function called `total`, `Cart.total` or `module.total` begins its work, in the project and `others`. */
export async function findFunctionSites(
  qualifiedName: string,
  language: keyof typeof sourceExtensions,
  root: string,
  others: readonly string[],
): Promise<FunctionSite[]> {
  const [name = '', owner] = qualifiedName.replace('.prototype.', '.').split('.').reverse();
  const project = { root, overlay: new Map() };
  const files = new Set([...others, ...(await listFiles(project)).files.map((file) => path.join(root, file))]);
  const sites: FunctionSite[] = [];
  for (const file of files) {
    if (sites.length >= mostSites) break;
    const text = sourceExtensions[language].test(file) ? await readFile(file, 'utf8').catch(() => '') : '';
    // Build output is reached through its source.
    if (!text.includes(name) || (await hasSourceMap(project, path.relative(root, file)))) continue;
    const real = await realpath(file);
    sites.push(...((await withSyntaxTree(file, text, (tree) => sitesIn(tree, real, name, owner))) ?? []));
  }
  return sites;
}
