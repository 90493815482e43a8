import { realpath } from 'node:fs/promises';
import path from 'node:path';
import { classTypes, languageOf, nodeTypes, typesIn } from '../languages';
import { ancestorOf, descendantsOf, field } from '../languages/nodes';
import { listFiles } from '../files/listing';
import { textOrEmpty } from '../files/read';
import { hasSourceMap } from '../context/paths/source-map';
import { withSyntaxTree, type SyntaxNode } from '../languages/syntax';
import type { FunctionSite } from './backend';
import type { DebugLanguage } from './port';

const mostSites = 50;
const runsNothing = ['comment', 'type_alias_declaration', ...nodeTypes('function', 'signature', 'type')];

function findSites(root: SyntaxNode, file: string, name: string, owner: string | undefined): FunctionSite[] {
  const language = languageOf(file);
  if (!language) return [];
  return descendantsOf(root, ...typesIn(language, 'function')).flatMap((node) => {
    const body = field(node, 'body');
    if (!body || !language.namesOf(node).includes(name)) return [];
    const holder = ancestorOf(node, classTypes);
    const isMethod = owner !== undefined && holder !== undefined && language.namesOf(holder).includes(owner);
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
  language: DebugLanguage,
  root: string,
  others: readonly string[],
): Promise<FunctionSite[]> {
  const [name = '', owner] = qualifiedName.replace('.prototype.', '.').split('.').reverse();
  const project = { root, overlay: new Map() };
  const files = new Set([...others, ...(await listFiles(project)).files.map((file) => path.join(root, file))]);
  const sites: FunctionSite[] = [];
  for (const file of files) {
    if (sites.length >= mostSites) break;
    const text = languageOf(file)?.name === language ? await textOrEmpty(file) : '';
    // Build output is reached through its source.
    if (!text.includes(name) || (await hasSourceMap(project, path.relative(root, file)))) continue;
    const real = await realpath(file);
    sites.push(...((await withSyntaxTree(file, text, (tree) => findSites(tree, real, name, owner))) ?? []));
  }
  return sites;
}
