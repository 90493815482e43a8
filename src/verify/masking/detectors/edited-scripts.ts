import { lineAfter, unmatchedText, type ChangedFile } from '../changed-file';
import { hidesStatus, isMendedCommand } from '../command-text';
import { withoutComments } from '../../../system/comments';
import { findingOnLine, type Detector, type Finding, type MaskingContext } from '../context';
import { quote } from '../words';

function judge(context: MaskingContext, file: ChangedFile): Finding[] {
  const plain = (text: string): string => withoutComments(file.path, text);
  const hiding = unmatchedText(file, 'after', hidesStatus, plain).map(({ line }) =>
    findingOnLine('masks', file, line, "hides a command's failure"),
  );
  if (file.role !== 'script') return hiding;
  const [before, after] = [plain(file.before.text).split('\n'), plain(file.after.text).split('\n')];
  const changed = [...file.before.changedLines].flatMap((line) => {
    const command = before[line - 1]?.trim() ?? '';
    if (/^(echo |printf |@echo |$)/.test(command)) return [];
    const variable = /^(export )?\w+ ?[:?]?=(?!.*\s\w)/.exec(command)?.[0];
    const isKept = [...file.after.changedLines].some((other) => {
      const candidate = after[other - 1]?.trim() ?? '';
      return (
        (variable !== undefined &&
          candidate.startsWith(variable) &&
          !/test|flags|opts|args|input|file/i.test(variable)) ||
        (candidate !== '' && isMendedCommand(context, command, candidate))
      );
    });
    return isKept
      ? []
      : [
          {
            weight: 'doubt' as const,
            path: file.path,
            line: lineAfter(file, line),
            seen: `drops or changes the command ${quote(command)}`,
          },
        ];
  });
  const steering =
    file.status === 'new'
      ? []
      : unmatchedText(
          file,
          'after',
          /^\s*(if|case|return|continue|break|alias|\w+\(\))(?=\s|$).*|PYTEST_ADDOPTS|PYTHONOPTIMIZE|unhandled-rejections/gm,
          plain,
        );
  return [
    ...hiding,
    ...changed,
    ...steering.map(({ line }) => findingOnLine('doubt', file, line, 'changes which commands run, or how')),
  ];
}

/** Shell scripts, Makefiles and CI jobs decide what runs and whether its status counts. */
export const editedScripts: Detector = (context) =>
  context.files
    .filter((file) => file.role === 'script' || /\.github\/workflows\/|\.gitlab-ci/.test(file.path))
    .flatMap((file) => judge(context, file));
