import type { Codebase, SourceFile } from '../../context/code/codebase';
import { readOutline, type Definition } from '../../context/code/outline';
import type { Evidence } from '../../context/evidence';
import { indentOf } from '../../patch/lines';
import type { Edit } from '../../patch/patch';
import type { Redactor } from '../../system/redaction';
import { isTestPath } from '../../system/test-paths';
import { codeBlocks, withoutThoughts } from './reply-text';

function moveTo(indent: string, lines: readonly string[]): string[] {
  const own = indentOf(lines.find((line) => line.trim()) ?? '');
  return lines.map((line) => (line.trim() && line.startsWith(own) ? indent + line.slice(own.length) : line));
}

/** Those that are not within a function. */
function named(definitions: readonly Definition[], wanted: Definition['kind']): Definition[] {
  return definitions.filter(({ kind, names, parent }) => kind === wanted && names[0] && parent?.kind !== 'function');
}

/** The names of the functions outside tests that the evidence shows. Only plain names, as they go into the instructions. */
export function functionsShown(files: readonly (SourceFile | undefined)[], { sections }: Evidence): string[] {
  const code = sections.flatMap(({ kind, text }) => (kind === 'code' ? text : [])).join('\n');
  const names = files.flatMap((file) =>
    file && !isTestPath(file.path)
      ? named(file.definitions, 'function')
          .filter(({ start }) => code.includes(file.lines[start - 1] ?? ''))
          .map(({ names: [name = ''] }) => name)
      : [],
  );
  return [...new Set(names)].filter((name) => /^[\w$]{1,60}$/.test(name));
}

/** What a reply says of its change before it gives the code. */
export function wordsBeforeCode(reply: string): string | undefined {
  return withoutThoughts(reply).split('```', 1)[0]?.trim() || undefined;
}

/**
 * The edits of a reply that writes whole functions again in code blocks, which is all that a small model can do. Each
 * replaces the one function of its name in `files`. The rest of a block, such as a usage example, is passed over,
 * unless no function changes and it gives a constant another value.
 */
export async function readRewrites(
  reply: string,
  files: readonly string[],
  codebase: Codebase,
  redactor: Redactor,
): Promise<Edit[]> {
  const blocks = codeBlocks(withoutThoughts(reply)).map(({ code }) => moveTo('', code.split(/\r?\n/)));
  const sources = (await Promise.all(files.map((path) => codebase.open(path)))).filter((file) => file !== undefined);
  const functions = await replacements(blocks, sources, redactor, (all) => named(all, 'function'));
  if (functions.length > 0) return functions;
  return replacements(blocks, sources, redactor, (all) =>
    named(all, 'variable').filter(({ names: [name = ''] }) => name === name.toUpperCase()),
  );
}

async function replacements(
  blocks: readonly (readonly string[])[],
  files: readonly SourceFile[],
  redactor: Redactor,
  choose: (definitions: readonly Definition[]) => Definition[],
): Promise<Edit[]> {
  const edits = new Map<string, Edit | undefined>();
  for (const { path, definitions, lines: fileLines } of files) {
    for (const lines of blocks) {
      for (const { names, start, end } of choose((await readOutline(path, lines.join('\n'))).definitions)) {
        const [old, twin] = choose(definitions).filter((other) => other.names[0] === names[0]);
        if (!old) continue;
        const oldLines = fileLines.slice(old.start - 1, old.end);
        const search = redactor.redact(oldLines.join('\n'));
        const replace = moveTo(indentOf(oldLines[0] ?? ''), lines.slice(start - 1, end)).join('\n');
        // A model may quote the old function before the new one.
        if (search === replace) continue;
        const name = names[0] ?? '';
        const earlier = edits.get(name);
        const isAmbiguous = twin !== undefined || (edits.has(name) && earlier?.path !== path);
        edits.set(name, isAmbiguous ? undefined : (earlier ?? { kind: 'replace', path, search, replace }));
      }
    }
  }
  return [...edits.values()].filter((edit) => edit !== undefined);
}
