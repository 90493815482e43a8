import type { SyntaxNode } from '../../../languages/syntax';
import type { Parameter } from '../code/calls';
import { insertBefore } from '../code/node-edits';
import { lastName } from '../code/syntax';
import { readMessage, type FileEdit, type Rule } from '../rule';
import { inPlaces, listNames } from '../wording';
import { callsOfSame, failedCalls, type ResolvedCall } from './failed-call';

export const tooManyArguments = /^(?<callee>[\w.<>]+)\(\) takes (?:from \d+ to )?\d+ positional arguments? but/;

/** Positional arguments for parameters that come after a `*`. */
export const keywordOnly: Rule = async (input) => {
  const { callee } = readMessage(input.failure, [tooManyArguments]);
  const failed = (await failedCalls(input, callee)).find((item) => surplusOf(item).length > 0);
  if (!failed || surplusOf(failed).length > openOf(failed).length) return undefined;
  const cause = `\`${failed.call.name}\` takes ${listNames(openOf(failed).map(({ name }) => name))} only by keyword`;
  if (nameArguments(failed).length === 0) {
    const [argument, another] = surplusOf(failed);
    const choices =
      argument && !another
        ? openOf(failed).map(({ name }) => ({
            label: `Pass it as \`${name}\``,
            edits: [insertBefore(argument, `${name}=`)],
          }))
        : [];
    return { rootCause: `${cause}, and the call does not show which is meant.`, choices };
  }
  const calls = (await callsOfSame(input.flow, failed)).map(nameArguments).filter((edits) => edits.length > 0);
  return { rootCause: `${cause}, so the call must name its arguments${inPlaces(calls.length)}.`, edits: calls.flat() };
};

function surplusOf({ call, signature }: ResolvedCall): SyntaxNode[] {
  const room = signature.parameters.filter(({ isKeywordOnly }) => !isKeywordOnly).length;
  return call.isSpread || signature.takesMore ? [] : call.positional.slice(room);
}

function openOf({ call, signature }: ResolvedCall): Parameter[] {
  return signature.parameters.filter(({ name, isKeywordOnly }) => isKeywordOnly && !call.keywords.has(name));
}

/** Empty unless the count, the names or the types of the arguments show which parameters they are for. */
function nameArguments(reached: ResolvedCall): FileEdit[] {
  const [surplus, open] = [surplusOf(reached), openOf(reached)];
  const only = (fitting: Parameter[]): Parameter | undefined => (fitting.length === 1 ? fitting[0] : undefined);
  const byName = surplus.map((node) => open.find(({ name }) => name === lastName(node)));
  const byType = surplus.map((node) =>
    only(open.filter(({ fallback }) => sortOf(node) !== undefined && sortOf(fallback) === sortOf(node))),
  );
  const required = open.filter(({ isRequired }) => isRequired);
  const inOrder = [required, open].find(({ length }) => length === surplus.length) ?? [];
  const meant = [byName, inOrder, required.length === 0 ? byType : []].find(
    (list) =>
      new Set(list.filter(Boolean)).size === surplus.length &&
      byName.every((named, index) => !named || named === list[index]),
  );
  return meant ? surplus.map((node, index) => insertBefore(node, `${meant[index]?.name}=`)) : [];
}

function sortOf(node: SyntaxNode | undefined): string | undefined {
  const sorts: Partial<Record<string, string>> = {
    true: 'flag',
    false: 'flag',
    integer: 'number',
    float: 'number',
    string: 'text',
  };
  return sorts[node?.type ?? ''];
}
