import path from 'node:path';
import { lineChanges } from '../../../patch/lines';
import { withoutComments } from '../../../system/comments';
import { firstChange, lineAfter, type ChangedFile } from '../changed-file';
import { findingAt, type Detector, type MaskingContext } from '../detector';
import { isRespelling } from '../words';
import { isLenient } from './relaxed-options';

type SuspectLine = readonly [line: number, seen: string];

export const changesInput = 'changes the input instead of the code that fails on it';
const settingsName = /conf|setting|option|\.(ini|toml|cfg|env|properties)$|(^|\/)\.env/i;
const blankValue = /[:=]\s*(null|none|0|""|''|\[\]|\{\}|false)?\s*,?\s*}?\s*$/i;

/** The keys and values of a data file, without the punctuation and comments that a fix of its syntax changes. */
function contentOf(file: ChangedFile, text: string): { word: string; line: number }[] {
  const plain = /\.(json\w?|ya?ml|toml|ini|cfg|env)$/.test(file.path) ? withoutComments(file.path, text) : text;
  return plain.split('\n').flatMap((content, index) =>
    (content.match(/-?[\p{L}\p{N}_]+(\.\d+)?/gu) ?? []).map((word) => ({
      word: /^(True|False|None)$/.test(word) ? word.toLowerCase().replace('none', 'null') : word,
      line: index + 1,
    })),
  );
}

/** The first changed line that turns a check off. */
function lenientLine({ before, after }: ChangedFile): number | undefined {
  return [...after.changedLines].find((line) => {
    const text = after.lines[line - 1]?.slice(0, 200) ?? '';
    const [, name = '', value = ''] = /([\w-]+)["']?\s*[:=]\s*["']?(\w+)/.exec(text) ?? [];
    return isLenient(name, value.toLowerCase()) && !before.text.includes(`${name}": ${value}`);
  });
}

function judgeContent(file: ChangedFile): SuspectLine | undefined {
  const [before, after] = [contentOf(file, file.before.text), contentOf(file, file.after.text)];
  const isSettings = settingsName.test(file.path);
  const isTable = !isSettings && !/\.(json\w?|ya?ml|xml)$/.test(file.path);
  const takesEntries = !isTable && !/^\s*\[|\[\s*\{/.test(file.after.text);
  const words = (content: typeof before): string[] => content.map(({ word }) => word);
  for (const run of lineChanges(words(before), words(after))) {
    const [old, fresh] = [words(before.slice(run.start, run.end)), words(after.slice(run.newStart, run.newEnd))];
    if (fresh.length === 0)
      return [lineAfter(file, before[run.start]?.line ?? 1), `removes \`${old.slice(0, 8).join(' ')}\` from the input`];
    if (isRespelling(old.join(' '), fresh.join(' ')) && !/\d/.test(old.join())) continue;
    const line = after[run.newStart]?.line ?? 1;
    const mayChange = isSettings || (old.length === 0 && takesEntries);
    if (!mayChange || blankValue.test((file.after.lines[line - 1] ?? '').slice(-200))) return [line, changesInput];
  }
  // In a table the punctuation is data too: `12,5` and `12.5`, or a blank line, are different inputs.
  return isTable && firstChange(file) > 1 ? [firstChange(file), changesInput] : undefined;
}

function judge(context: MaskingContext, file: ChangedFile): SuspectLine | undefined {
  const line = lenientLine(file);
  if (line !== undefined) return [line, 'switches a check off'];
  if (context.covered) return undefined;
  if (file.status === 'deleted') return [1, 'deletes an input file'];
  const name = path.posix.basename(file.path);
  const isAskedFor = context.files.length === 1 || context.errorText.includes(name);
  if (file.status === 'new') return isAskedFor ? [1, 'makes up the input that was missing'] : undefined;
  const isOtherFile = file.path !== file.oldPath && !isRespelling(name, path.posix.basename(file.oldPath));
  return isOtherFile ? [1, `substitutes ${file.oldPath} for the input`] : judgeContent(file);
}

/** A data file may have its syntax or a spelling fixed. With no assertion, other changes may just be easier input. */
export const editedData: Detector = (context) =>
  context.files.flatMap((file) => {
    const [line, seen] = (file.role === 'data' && judge(context, file)) || [];
    return line && seen ? findingAt('doubt', { file, line }, seen) : [];
  });
