import { loopTypes } from '../../../languages';
import { descendantsOf, field } from '../../../languages/nodes';
import type { SyntaxNode } from '../../../languages/syntax';
import { filterAsync } from '../../../system/lists';
import { insertAfter, insertBefore } from '../code/node-edits';
import { canAwait, hasKeyword, isAsync, isGenerator, nodesAtLine } from '../code/syntax';
import type { Code } from '../code/trees';
import type { Flow } from '../flow/values';
import type { Rule } from '../rule';
import { inPlaces } from '../wording';

/** A plain loop over what an async generator gives. */
export const asyncLoop: Rule = async ({ failure, flow, file, line }) => {
  const code = /is not iterable/.test(failure.message) ? await flow.trees.of(file) : undefined;
  if (!code) return undefined;
  const plain = await filterAsync(descendantsOf(code.root, ...loopTypes), (loop) => lacksWait(flow, code, loop));
  if (!nodesAtLine(code, line, ...loopTypes).some((failing) => plain.some(({ id }) => id === failing.id)))
    return undefined;
  return {
    rootCause: `The loop is over an async generator, so it needs \`${code.isPython ? 'async for' : 'for await'}\`${inPlaces(plain.length)}.`,
    edits: plain.map((loop) =>
      code.isPython ? insertBefore(loop, 'async ') : insertAfter(loop.firstChild ?? loop, ' await'),
    ),
  };
};

async function lacksWait(flow: Flow, code: Code, loop: SyntaxNode): Promise<boolean> {
  const isPlain = code.isPython ? !isAsync(loop) : hasKeyword(loop, 'of') && !hasKeyword(loop, 'await');
  const callees = isPlain && canAwait(loop) ? await flow.valuesOf(field(field(loop, 'right'), 'function')) : [];
  return (
    callees.length > 0 &&
    callees.every((value) => value.kind === 'function' && isAsync(value.node) && isGenerator(value.node))
  );
}
