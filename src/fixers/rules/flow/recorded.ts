import { holdsLine, spanOf } from '../../../languages/nodes';
import { recordedValueOf } from '../../../debugger/recordings';
import type { RecordedValue, Recording } from '../../../failures/recording';
import type { SyntaxNode } from '../../../languages/syntax';
import { statementOf } from '../code/syntax';
import { codeOf } from '../code/trees';

/** The value at the crash of a variable, or of a chain of lookups on one, where `around` it was running. */
export function recordedValue(
  recording: Recording | undefined,
  node: SyntaxNode,
  around: SyntaxNode = statementOf(node),
): RecordedValue | undefined {
  const { path } = codeOf(node).file;
  const span = spanOf(around);
  const frames = recording?.frames.filter((frame) => frame.path === path && holdsLine(span, frame.line)) ?? [];
  return frames.map((frame) => recordedValueOf(frame, node.text)).findLast((value) => value !== undefined);
}
