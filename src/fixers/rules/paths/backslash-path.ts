import { descendantsOf } from '../../../languages/nodes';
import { insertBefore } from '../code/node-edits';
import type { Rule } from '../rule';
import { inPlaces } from '../wording';

/** Python reads the `\U` of `"C:\Users"` as an escape. The file's other such paths break in silence, as `\n` does. */
export const backslashPath: Rule = async ({ failure, flow, file }) => {
  const code = /'unicodeescape' codec can't decode/.test(failure.message) ? await flow.trees.of(file) : undefined;
  // A raw string would keep both of two backslashes, and cannot end in one.
  const paths = descendantsOf(code?.root, 'string').filter(
    ({ text }) => /^f?["'](?:[A-Za-z]:|\.\.?)\\/.test(text) && !/\\[\\"']/.test(text),
  );
  const rootCause = `Backslashes start escapes, so a Windows path needs a raw string${inPlaces(paths.length)}.`;
  return paths.length > 0 ? { rootCause, edits: paths.map((node) => insertBefore(node, 'r')) } : undefined;
};
