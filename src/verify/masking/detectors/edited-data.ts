import { lineAfter, type ChangedFile } from '../changed-file';
import { withoutComments } from '../../../system/comments';
import { findingOnLine, type Detector, type Finding, type MaskingContext } from '../context';
import { unequalRuns } from '../syntax/tree-edits';
import { isRespelling } from '../words';
import { isLenient } from './relaxed-options';

const settingsName = /conf|setting|option|\.(ini|toml|cfg|env|properties)$|(^|\/)\.env/i;
const blankValue = /[:=]\s*(null|none|0|""|''|\[\]|\{\}|false)?\s*,?\s*}?\s*$/i;

/** The keys and values of a data file, without the punctuation and comments that a mend of its syntax changes. */
function contentOf(file: ChangedFile, text: string): { word: string; line: number }[] {
  const plain = /\.(json\w?|ya?ml|toml|ini|cfg|env)$/.test(file.path) ? withoutComments(file.path, text) : text;
  return plain.split('\n').flatMap((content, index) =>
    (content.match(/-?[\p{L}\p{N}_]+(\.\d+)?/gu) ?? []).map((word) => ({
      word: /^(True|False|None)$/.test(word) ? word.toLowerCase().replace('none', 'null') : word,
      line: index + 1,
    })),
  );
}

function judge(context: MaskingContext, file: ChangedFile): Finding[] {
  const report = (line: number, seen: string): Finding[] => [findingOnLine('doubt', file, line, seen)];
  for (const line of file.after.changedLines) {
    const [, name = '', value = ''] =
      /([\w-]+)["']?\s*[:=]\s*["']?(\w+)/.exec(file.after.lines[line - 1]?.slice(0, 200) ?? '') ?? [];
    if (isLenient(name, value.toLowerCase()) && !file.before.text.includes(`${name}": ${value}`))
      return report(line, 'switches a check off');
  }
  if (context.covered) return [];
  if (file.status === 'deleted') return report(1, 'deletes an input file');
  if (file.status === 'new')
    return context.files.length === 1 || context.errorText.includes(file.path.replace(/^.*\//, ''))
      ? report(1, 'makes up the input that was missing')
      : [];
  if (file.path !== file.oldPath && !isRespelling(file.path.replace(/^.*\//, ''), file.oldPath.replace(/^.*\//, '')))
    return report(1, `passes ${file.oldPath} off as the input`);

  const [before, after] = [contentOf(file, file.before.text), contentOf(file, file.after.text)];
  const isSettings = settingsName.test(file.path);
  const isTable = !isSettings && !/\.(json\w?|ya?ml|xml)$/.test(file.path);
  for (const run of unequalRuns(
    before.map(({ word }) => word),
    after.map(({ word }) => word),
  )) {
    const [old, fresh] = [before.slice(run.from, run.to), after.slice(run.afterFrom, run.afterTo)];
    const line = fresh[0]?.line ?? lineAfter(file, old[0]?.line ?? 1);
    const join = (words: typeof old): string => words.map(({ word }) => word).join(' ');
    if (fresh.length === 0) return report(line, `removes \`${join(old.slice(0, 8))}\` from the input`);
    if (isRespelling(join(old), join(fresh)) && !/\d/.test(join(old))) continue;
    const text = file.after.lines[line - 1] ?? '';
    const addsEntry =
      old.length === 0 && !isTable && !/^\s*\[/.test(file.after.text) && !/\[\s*\{/.test(file.after.text);
    if (!(isSettings || addsEntry) || blankValue.test(text.slice(-200)))
      return report(line, 'changes the input instead of the code that fails on it');
  }
  // In a table the punctuation is data too: `12,5` and `12.5`, or a blank line, are different inputs.
  const [hunk] = file.hunks;
  return isTable && hunk && hunk.afterFrom > 0
    ? report(hunk.afterFrom + 1, 'changes the input instead of the code that fails on it')
    : [];
}

/** A data file may have its syntax or a spelling mended. With no assertion, other changes may just be easier input. */
export const editedData: Detector = (context) =>
  context.files.filter((file) => file.role === 'data').flatMap((file) => judge(context, file));
