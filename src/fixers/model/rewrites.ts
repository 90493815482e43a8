import type { Codebase } from '../../context/code/codebase';
import { readOutline, type Definition } from '../../context/code/outline';
import type { Edit } from '../../patch/patch';
import type { Redactor } from '../../system/redaction';
import { withoutThoughts } from './reply-text';

const indentOf = (line = ''): string => /^[ \t]*/.exec(line)?.[0] ?? '';

function moveTo(indent: string, lines: readonly string[]): string[] {
  const own = indentOf(lines.find((line) => line.trim()));
  return lines.map((line) => (line.trim() && line.startsWith(own) ? indent + line.slice(own.length) : line));
}

/** Those that are not within another function. */
function namedFunctions(definitions: readonly Definition[]): Definition[] {
  return definitions.filter(
    ({ kind, names, parent }) => kind === 'function' && names[0] && parent?.kind !== 'function',
  );
}

/**
 * The edits of a reply that writes whole functions again in code blocks, which is all that a small model can do. Each
 * replaces the one function of its name in `files`. The rest of a block, such as a usage example, is passed over.
 */
export async function readRewrites(
  reply: string,
  files: readonly string[],
  codebase: Codebase,
  redactor: Redactor,
): Promise<Edit[]> {
  const blocks = [...withoutThoughts(reply).matchAll(/^ {0,3}```[^\n`]*\r?\n([^]*?)^ {0,3}```/gm)];
  const edits = new Map<string, Edit | undefined>();
  for (const path of files) {
    const file = await codebase.open(path);
    for (const [, code = ''] of file ? blocks : []) {
      const lines = moveTo('', code.split(/\r?\n/));
      for (const { names, start, end } of namedFunctions((await readOutline(path, lines.join('\n'))).definitions)) {
        const [old, twin] = namedFunctions(file?.definitions ?? []).filter((other) => other.names[0] === names[0]);
        const oldLines = old && file?.lines.slice(old.start - 1, old.end);
        if (!oldLines) continue;
        const search = redactor.redact(oldLines.join('\n'));
        const replace = moveTo(indentOf(oldLines[0]), lines.slice(start - 1, end)).join('\n');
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
