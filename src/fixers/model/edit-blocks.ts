import type { Edit } from '../../patch/patch';
import { UnusableReply } from './unusable';

const opening = /^[ \t]{0,8}<{5,9} ?SEARCH[ \t]*\r?$/m;
const divider = /^[ \t]{0,8}={7}[ \t]*$/;
const closing = /^[ \t]{0,8}>{5,9} ?REPLACE[ \t]*$/;

export function hasEditBlocks(text: string): boolean {
  return opening.test(text);
}

/** The conflict-marker form that many models fall into. An empty search part makes a new file. */
export function readEditBlocks(text: string, files: readonly string[]): Edit[] {
  const edits: Edit[] = [];
  let path = files.length === 1 ? files[0] : undefined;
  let block: string[] | undefined;
  for (const line of text.split(/\r?\n/)) {
    if (opening.test(line)) {
      if (block) throw unfinished();
      block = [];
    } else if (closing.test(line)) {
      if (!block) throw unfinished();
      edits.push(toEdit(path, block));
      block = undefined;
    } else if (block) block.push(line);
    else path = pathOn(line, files) ?? path;
  }
  if (block) throw unfinished();
  return edits;
}

function toEdit(path: string | undefined, lines: readonly string[]): Edit {
  if (!path) throw new UnusableReply('malformed', 'A SEARCH block has no file path on the line above it.');
  const at = lines.findIndex((line) => divider.test(line));
  if (at < 0 || at !== lines.findLastIndex((line) => divider.test(line))) {
    throw new UnusableReply('malformed', 'A SEARCH block needs exactly one ======= line. Use JSON instead.');
  }
  const search = lines.slice(0, at).join('\n');
  const replace = lines.slice(at + 1).join('\n');
  if (!search.trim()) return { kind: 'create', path, text: `${replace}\n` };
  // Lines that are removed take their line break with them.
  return { kind: 'replace', path, search: at === lines.length - 1 ? `${search}\n` : search, replace };
}

/** The file that a line between blocks names, alone or in a sentence. */
function pathOn(line: string, files: readonly string[]): string | undefined {
  if (line.length > 500) return undefined;
  const alone = line
    .replace(/^\s*```\w*(?:[\s:]|$)/, '')
    .replace(/[`*"]/g, '')
    .replace(/^[\s#]*(?:\/\/ )?(?:(?:file|path):)?/i, '')
    .trim()
    .replace(/:$/, '');
  if (files.includes(alone) || /^\S*[./\\][\w-]+$/.test(alone)) return alone;
  const words = line.split(/[\s`*"'(),:]+/).map((word) => word.replace(/\.$/, ''));
  return words.findLast((word) => files.includes(word));
}

function unfinished(): UnusableReply {
  return new UnusableReply('malformed', 'A block lacks its SEARCH line or its REPLACE line.');
}
