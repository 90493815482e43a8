import { parsePackageJson } from '../../../languages/javascript/package-json';
import type { Patch } from '../../../patch/patch';
import { withoutComments } from '../../../system/comments';
import { distinctBy } from '../../../system/lists';
import { readChanges, unpartnered, type ChangedFile, type FileVersion } from '../changed-file';
import type { Node } from '../syntax/node';
import { isCall, isFunction, isStatement } from '../syntax/kinds';
import type { Tree } from '../syntax/tree';
import { catalogues, plainCalls, shellCommands, type Catalogue, type RiskKind } from './catalogue';
import { FullNames } from './full-names';

export interface Risk {
  readonly path: string;
  readonly line: number;
  readonly kind: RiskKind;
  readonly code: string;
}

/** `key` is equal for a call that was only moved or laid out anew. */
type Use = Omit<Risk, 'path'> & { readonly key: string };

const kinds = ['process', 'network', 'deletion'] as const;

/** Code that starts a server on a free port calls that one, unless it names another. */
const anyFreePort = /^[^(]*\blisten\(\s*(\{\s*port:\s*)?0\b|^[^(]*\(\s*\(\s*["'](127\.0\.0\.1|localhost)["'],\s*0\s*\)/;
const otherHost = /:\/\/(?!\$?\{|(127\.0\.0\.1|localhost):\D)/;

/** A call's shape without its callbacks, whose own calls are judged: a fix in a server's handler adds no server. */
function shapeOfCall(call: Node): string {
  const isCallback = (node: Node): boolean =>
    isFunction(node) && node.ancestors().some((outer) => isCall(outer) && outer.arguments.includes(node));
  const parts = call.walk(isCallback);
  if (parts.length === call.walk().length) return String(call.shape);
  return parts.map((node) => (node.children.length > 0 ? node.type + node.tokens.join() : node.shape)).join(' ');
}

function usesInTree(tree: Tree, catalogue: Catalogue): Use[] {
  const names = new FullNames(tree);
  const servesItself = tree.nodes.some((node) => isCall(node) && anyFreePort.test(node.text));
  return tree.nodes.filter(isCall).flatMap((call) => {
    // A function that is handed on, as in map(os.remove, names), is as good as called.
    const handedOn = /^(map|starmap|forEach|submit|register|then|to_thread)$/.test(call.calledName)
      ? call.arguments.slice(0, 1)
      : [];
    const fullNames = [
      ...names.ofCall(call),
      ...handedOn.filter((node) => !isCall(node)).flatMap((node) => names.of(node)),
    ];
    const kind = kinds.find((candidate) => fullNames.some((name) => catalogue[candidate].test(name)));
    // A builder such as Command::new("a").arg("b") takes its arguments from the calls chained onto it.
    const chained = call
      .ancestors()
      .filter((outer) => outer.start === call.start && isCall(outer) && call.statement.contains(outer));
    const whole = tree.grammar === 'rust' && !isStatement(call) ? (chained.at(-1) ?? call) : call;
    const isOwn = kind === 'network' && servesItself && !otherHost.test(call.text);
    return kind && !isOwn ? [{ kind, line: call.line, code: whole.text, key: `${kind} ${shapeOfCall(whole)}` }] : [];
  });
}

function usesInLines(lines: readonly string[], catalogue: Catalogue): Use[] {
  return lines.flatMap((text, index) =>
    kinds.flatMap((kind) =>
      [...text.slice(0, 10_000).matchAll(catalogue[kind])].map(([code]) => ({
        kind,
        line: index + 1,
        code,
        key: `${kind} ${code.replace(/\s+/g, '')}`,
      })),
    ),
  );
}

function usesInScripts(version: FileVersion): Use[] {
  return Object.entries(parsePackageJson(version.text).scripts).flatMap(([name, command]) => {
    const line = version.lines.findIndex((text) => text.includes(`"${name}"`)) + 1;
    return usesInLines([command], shellCommands).map((use) => ({ ...use, line }));
  });
}

function usesIn(file: ChangedFile, version: FileVersion): Use[] {
  const catalogue = version.tree && catalogues[version.tree.grammar];
  if (version.tree && catalogue) return usesInTree(version.tree, catalogue);
  if (/(^|\/)package\.json$/.test(file.path)) return usesInScripts(version);
  const isCode = file.role === 'source' || file.role === 'test' || file.role === 'hook';
  if (!isCode && file.role !== 'script') return [];
  return usesInLines(withoutComments(file.path, version.text).split('\n'), isCode ? plainCalls : shellCommands);
}

/** The process launches, network calls and file deletions that a patch adds. Nothing is run. */
export async function findRisks(patch: Patch): Promise<Risk[]> {
  const files = await readChanges(patch).files;
  const added = unpartnered('after', (side) =>
    files.flatMap((file) =>
      usesIn(file, file[side]).map((use) => ({ ...use, file, isOnChangedLine: file[side].changedLines.has(use.line) })),
    ),
  );
  const risks = added
    .sort((a, b) => files.indexOf(a.file) - files.indexOf(b.file) || a.line - b.line)
    .map(({ file, line, kind, code }) => ({
      path: file.path,
      line,
      kind,
      code: code.replace(/\s+/g, ' ').trim().slice(0, 300),
    }));
  return distinctBy(risks, ({ path, line, kind }) => `${path}:${line}:${kind}`);
}
