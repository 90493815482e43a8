import { functionsNamed, insertions, type ChangedFile } from './changed-file';
import type { MaskingContext } from './context';
import { isSentinel } from './syntax/conditions';
import type { Node } from './syntax/node';

export function isOrdinary(value: string): boolean {
  return (
    isSentinel(value) ||
    /^(-?1|0|2|true|false|yes|no|on|off|string|number|object|boolean|function|__main__|\W)$/i.test(value)
  );
}

/** Whether a value belongs to the failing case. When the test could not be read, any particular value might. */
export function isFromCase(context: MaskingContext, value: string): boolean {
  const { values, testText } = context.failingCase;
  if (isOrdinary(value)) return false;
  if (values.has(value) || (context.covered && testText === '')) return true;
  const parts = value.split(/[^\w.]+/).filter(Boolean);
  return value.length > 3 && /\W/.test(value) && /\w/.test(value) && parts.every((part) => values.has(part));
}

/** The function around a node, as it was before the patch. */
export function oldScope(file: ChangedFile, node: Node): Node | undefined {
  const name = node.ownerName;
  return name === undefined ? undefined : functionsNamed(file.before, name)[0];
}

/** The value of a name that the patch defines. */
export function newValueOf(file: ChangedFile, name: Node): Node | undefined {
  const added = insertions([file]).map(({ node }) => node.assignment);
  return added.find((assignment) => assignment?.target.text === name.text)?.value;
}
