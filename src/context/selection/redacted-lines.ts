import { diffArrays } from 'diff';
import type { Redactor } from '../../system/redaction';
import type { SourceFile } from '../code/codebase';
import { splitLines } from '../files/read';
import { shortenMiddle } from './shorten';

const longestLineTokens = 600;

/**
 * A file's lines after the whole file has been redacted, at their original positions.
 * A line is undefined when a secret that began above it swallowed it.
 */
export function redactLines(file: SourceFile, redactor: Redactor): (string | undefined)[] {
  const redacted = splitLines(redactor.redact(file.text)).map((line) => shortenMiddle(line, longestLineTokens));
  if (redacted.length === file.lines.length) return redacted;
  const lines: (string | undefined)[] = [];
  let changeStart: number | undefined;
  for (const { added, removed, value } of diffArrays([...file.lines], redacted)) {
    if (added) {
      // What replaces some lines takes the place of the first, and what replaces none joins the line above.
      const index = changeStart ?? Math.max(0, lines.length - 1);
      lines[index] = [lines[index] ?? [], value].flat().join('\n');
    } else {
      changeStart = removed ? lines.length : undefined;
      for (const line of value) lines.push(removed ? undefined : line);
    }
  }
  return lines;
}
