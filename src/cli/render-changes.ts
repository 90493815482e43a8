import { describeWhatChanged, type WhatChanged } from '../protocol/what-changed';
import { plain, type Colors } from './terminal';

export function paintDiff(diff: string, colors: Colors): string {
  let inHunk = false;
  const paint = (line: string): string => {
    if (line.startsWith('@@') || line.startsWith('diff ')) inHunk = line.startsWith('@@');
    if (!inHunk) return colors.bold(line);
    if (line.startsWith('@@')) return colors.cyan(line);
    return line.startsWith('+') ? colors.green(line) : line.startsWith('-') ? colors.red(line) : line;
  };
  return plain(diff).trimEnd().split('\n').map(paint).join('\n');
}

/** The old hunks are indented, so that nobody takes them for the fix. */
export function renderWhatChanged(changed: WhatChanged, colors: Colors): string[] {
  const sentences = describeWhatChanged(changed).map(plain);
  const quoted = [
    ...(changed.introducedBy ? [paintDiff(changed.introducedBy.diff, colors)] : []),
    ...(changed.packageChanges ?? []).flatMap(({ deprecation }) => (deprecation ? plain(deprecation) : [])),
  ].map((text) => text.replace(/^/gm, '  '));
  return sentences.length > 0 ? [[colors.bold('What changed'), ...sentences, ...quoted].join('\n')] : [];
}
