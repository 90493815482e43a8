import { wordsIn } from '../checks/patch-lines';
import { editKey } from './edits';
import type { Doubt, BehaviourObservations } from './observations';
import type { MarkedStatement } from './marks';

/** A new statement that neither a run nor a replay got to, and that nothing else vouches for. */
export function findUnreached(
  { candidate: { lines, patch }, scope }: BehaviourObservations,
  reached: ReadonlySet<number>,
): Doubt[] {
  const { steps } = scope.after;
  const editsIn = ({ file, firstLine, lastLine }: MarkedStatement): string[] =>
    scope.edits.filter((edit) => edit.file === file && edit.line >= firstLine && edit.line <= lastLine).map(editKey);
  const ran = steps.filter((_, number) => reached.has(number));
  const isAround = (outer: MarkedStatement, inner: MarkedStatement): boolean =>
    outer.file === inner.file && outer.firstLine <= inner.firstLine && outer.lastLine >= inner.lastLine;
  const replaced = wordsIn(
    lines.maps
      .flatMap(({ change, touched }) => (change.before ?? '').split('\n').filter((_, index) => touched.has(index + 1)))
      .join(' '),
  );
  const isNew = ({ file, firstLine, text }: MarkedStatement): boolean =>
    lines.isWritten({ file, line: firstLine }) &&
    !patch.changes.some(({ path, before }) => path === file && before?.replace(/\s+/g, ' ').includes(text));
  const isVouchedFor = (step: MarkedStatement): boolean => {
    const own = editsIn(step);
    const tried = new Set(ran.filter((other) => !isAround(other, step)).flatMap(editsIn));
    const isRearranged = [...wordsIn(step.text)].every((word) => word === 'return' || replaced.has(word));
    const isRepeated = own.length > 0 && own.every((form) => tried.has(form));
    // A refusal, an error's report or a plain default for a case that never came up computes nothing that could be wrong.
    const isInert =
      step.isRaise || step.isInHandler || /^(continue|break|(return ?)?([\w.]*|\[\]|\{\}|''|""))$/.test(step.text);
    return isRepeated || isRearranged || isInert || ran.some(({ text }) => text === step.text);
  };
  const missed = steps.find((step, number) => !reached.has(number) && isNew(step) && !isVouchedFor(step));
  if (!missed || ran.length === 0) return [];
  const detail = `No run reached the changed line ${missed.file}:${missed.firstLine}, even with nearby inputs. Add a test that does.`;
  return [{ check: 'ran-the-patch', detail }];
}
