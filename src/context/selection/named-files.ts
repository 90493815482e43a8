import type { Codebase } from '../code/codebase';
import { listFiles } from '../../files/listing';
import { parsePrintedPath } from '../paths/printed-path';
import { resolveFrame } from '../paths/resolve-frame';
import { countSharedParts } from '../paths/suffix-match';
import type { Failure } from '../../failures/failure';
import { excerptAround, firstLines, ranks, wholeFile, type Excerpt } from './excerpt';

const mostNames = 12;
const fileName = /^(.*[^.]\.[A-Za-z][A-Za-z\d]{0,9})(?::(\d+))?(?::\d+)?[.:]?$/;
// Rows of data are the user's own; a few show their shape.
const tabular = /\.(?:csv|tsv|jsonl|ndjson|log)$/i;

/**
 * Templates, data and other files that `text` names. Only listed files count, so naming a git-ignored
 * or secret file in a message cannot get it shown.
 */
export async function namedFiles(codebase: Codebase, failure: Failure, text: string): Promise<Excerpt[]> {
  const head = text.slice(0, 5_000);
  const quoted = [...head.matchAll(/['"`]([^'"`\n]{1,300})['"`]/g)].map((match) => match[1] ?? '');
  const words = [...new Set([...quoted, ...head.split(/[\s'"`(),<>[\]=]+/)])].filter((word) => word.length <= 300);
  const named = words.map((word) => fileName.exec(word)).filter((match) => match !== null);
  if (named.length === 0) return [];
  const { files } = await listFiles(codebase.project);
  const excerpts: Excerpt[] = [];
  for (const [, name = '', lineInName] of named.slice(0, mostNames)) {
    const printed = parsePrintedPath({ file: name }, 'unknown');
    if (!printed) continue;
    const fits = files
      .filter((file) => file.endsWith(printed.parts.at(-1) ?? ''))
      .map((file) => ({ file, shared: countSharedParts(printed.parts, file.split('/'), false) }))
      .filter(({ shared }) => shared > 0)
      .sort((a, b) => b.shared - a.shared);
    if (fits.length === 0) continue;
    const frame = { file: name, line: 1, library: false };
    if ((await resolveFrame(frame, failure, { projects: [codebase.project] })).outside) continue;
    const line = Number(lineInName ?? /\bline:? (\d+)/i.exec(head)?.[1] ?? 0);
    for (const { file: path } of fits.filter(({ shared }) => shared === fits[0]?.shared).slice(0, 2)) {
      const file = await codebase.open(path);
      if (!file) continue;
      const sizes = firstLines(wholeFile(file), tabular.test(path) ? [5] : [80, 30, 8]);
      const hasLine = line > 0 && line <= file.lines.length && !tabular.test(path);
      excerpts.push(hasLine ? excerptAround(file, line, ranks.namedFile) : { file, sizes, rank: ranks.namedFile });
    }
  }
  return excerpts;
}
