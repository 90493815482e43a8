import type { MaskingContext } from './detector';
import { isRespelling, surplus } from './words';

/** Shell that hides a command's status or its errors. */
export const hidesStatus =
  /\|\|\s*(true\b|:|echo\b|printf\b|exit 0|\/bin\/true)|;\s*(true|:)\s*$|\bexit( \/b)? 0\b|^\s*(exit|true)\s*$|\bset \+\w*[eu]|\bset \+o|[2&]>\s*(\/dev\/null|nul\b|&-)|\/dev\/null 2>&1|\btrap\b.*\b(ERR|EXIT)\b|^\t@?-|^\.IGNORE|MAKEFLAGS.*-[ik]|[^&]&\s*$|\bif false\b|SilentlyContinue|continue-on-error: true|allow_failure: true/gm;

const judgingTool = /\b(pytest|unittest|jest|vitest|mocha|tsc|mypy|pyright|eslint|ruff|test)\b/;
const easingFlag =
  /^(-O+|-W|-k|-m|-t|-g|--(deselect|ignore|no-|skip|exclude|pass|force|unhandled|update|transpile|test-\w+-pattern|grep|noCheck)\S*|PYTHONOPTIMIZE.*|\||&)$/;

function wordsOfCommand(command: string): string[] {
  return command
    .split(/\s+/)
    .filter(Boolean)
    .map((word) => word.replace(/^@|["']/g, ''));
}

/** Whether a changed command still does the same work: a name or path in it was fixed, or a plain option added. */
export function isCorrectedCommand(context: MaskingContext, before: string, after: string): boolean {
  const [old, fresh] = [wordsOfCommand(before), wordsOfCommand(after)];
  const [removed, added] = [surplus(old, fresh, (word) => word), surplus(fresh, old, (word) => word)];
  const base = (word: string): string => word.replace(/^.*\/|\.[cm]?[jt]s$/g, '');
  const isBroken = (word: string): boolean =>
    context.files.some((file) => file.path !== file.oldPath && word.endsWith(file.oldPath)) ||
    context.failures.every(
      (failure) =>
        /not found|no such file|cannot find|can't open|unknown|unrecognized|unbound/i.test(failure.text) &&
        failure.text.includes(base(word)),
    );
  const corrects = (word: string, other: string): boolean =>
    isBroken(word) &&
    (base(word) === base(other) ||
      `${word}3` === other ||
      isRespelling(base(word), base(other)) ||
      context.files.some((file) => other.endsWith(file.path)));
  if (!removed.every((word) => added.some((other) => corrects(word, other)))) return false;
  const extra = added.filter((other) => !removed.some((word) => corrects(word, other)));
  if (judgingTool.test(before))
    return extra.every((word) => /^(PYTHONPATH=|NODE_OPTIONS=--experimental|--experimental|python3?$|-m$)/.test(word));
  return !extra.some((word) => easingFlag.test(word) || /^(echo|true|:|#.*|;)$/.test(word));
}
