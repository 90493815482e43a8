import { childrenOf, holdsLine, spanOf } from '../../../context/code/nodes';
import type { RecordedValue, Recording } from '../../../failures/recording';
import type { SyntaxNode } from '../../../system/syntax';
import { readLookup } from '../code/lookups';
import { statementOf } from '../code/syntax';
import { codeOf } from '../code/trees';

/** The value at the crash of a variable, or of a chain of lookups on one, in a statement that was running. */
export function recordedValue(recording: Recording | undefined, node: SyntaxNode): RecordedValue | undefined {
  if (!recording) return undefined;
  if (node.type === 'identifier' || node.type === 'this') {
    const { path } = codeOf(node).file;
    const span = spanOf(statementOf(node));
    const frames = recording.frames.filter((frame) => frame.path === path && holdsLine(span, frame.line));
    return frames.flatMap(({ variables }) => variables).findLast(({ name }) => name === node.text);
  }
  const lookup = readLookup(node);
  if (lookup && lookup.form !== 'test') return childNamed(recordedValue(recording, lookup.receiver), lookup.name);
  const [receiver, index] = childrenOf(node);
  if (!receiver || !index || !node.type.startsWith('subscript')) return undefined;
  const key = /^\d+$/.test(index.text) ? index.text : recordedValue(recording, index)?.preview;
  return key === undefined ? undefined : childNamed(recordedValue(recording, receiver), bare(key));
}

export function childNamed(value: RecordedValue | undefined, name: string): RecordedValue | undefined {
  return value?.children?.find((child) => bare(child.name) === name);
}

/** A recorded name or text without its brackets and quotes. */
export function bare(name: string): string {
  return name.replace(/^\[(.*)\]$/, '$1').replace(/^(['"])(.*)\1$/, '$2');
}
