import { codeLines, lineAfter, unmatchedCode, type ChangedFile } from '../changed-file';
import { hidesStatus, isCorrectedCommand } from '../command-text';
import { doubts, masks, type Detector, type Finding, type MaskingContext } from '../detector';
import { quoteCode } from '../words';

const steering =
  /^\s*(if|case|return|continue|break|alias|\w+\(\))(?=\s|$).*|PYTEST_ADDOPTS|PYTHONOPTIMIZE|unhandled-rejections/gm;

function lostCommands(context: MaskingContext, file: ChangedFile): Finding[] {
  const [before, after] = [codeLines(file, file.before), codeLines(file, file.after)];
  const fresh = [...file.after.changedLines].flatMap((line) => after[line - 1]?.trim() || []);
  return [...file.before.changedLines].flatMap((line): Finding[] => {
    const command = before[line - 1]?.trim() ?? '';
    if (/^(echo |printf |@echo |$)/.test(command)) return [];
    const variable = /^(export )?\w+ ?[:?]?=(?!.*\s\w)/.exec(command)?.[0];
    const mayChange = variable !== undefined && !/test|flags|opts|args|input|file/i.test(variable);
    if (fresh.some((other) => (mayChange && other.startsWith(variable)) || isCorrectedCommand(context, command, other)))
      return [];
    const seen = `drops or changes the command ${quoteCode(command)}`;
    return [{ weight: 'doubt', path: file.path, line: lineAfter(file, line), seen }];
  });
}

function judge(context: MaskingContext, file: ChangedFile): Finding[] {
  const hiding = masks("hides a command's failure", unmatchedCode([file], 'after', hidesStatus));
  if (file.role !== 'script') return hiding;
  const steered = file.status === 'new' ? [] : unmatchedCode([file], 'after', steering);
  return [...hiding, ...lostCommands(context, file), ...doubts('changes which commands run, or how', steered)];
}

/** Shell scripts, Makefiles and CI jobs decide what runs and whether its status counts. */
export const editedScripts: Detector = (context) =>
  context.files
    .filter((file) => file.role === 'script' || /\.github\/workflows\/|\.gitlab-ci/.test(file.path))
    .flatMap((file) => judge(context, file));
