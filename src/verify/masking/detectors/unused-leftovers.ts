import type { ChangedFile, Version } from '../changed-file';
import { findingAtLoss, type Detector, type Finding, type MaskingContext } from '../context';
import { ownerName } from '../rewrites';
import { definedName, isFunction, isImport, isName, namesIn, ownNodes, statementOf } from '../syntax/nodes';
import type { Node } from '../syntax/tree';

function isDeclaring(name: Node): boolean {
  const isParameter =
    name.ancestors().some((node) => /^parameters?$/.test(node.field ?? '')) || name.field === 'parameter';
  return (
    isParameter || (name.field === 'name' && name.parent?.type !== 'method_invocation') || isImport(statementOf(name))
  );
}

function uses(version: Version, name: string): Node[] {
  return version.nodes.filter((node) => isName(node) && node.text === name && !isDeclaring(node));
}

/** A function that failed, is still there, and is no longer called. */
function abandonedFunctions(context: MaskingContext, file: ChangedFile): Finding[] {
  return [...context.failingFunctions].flatMap((name) => {
    const [use] = uses(file.before, name).filter((node) => ownerName(node) !== name);
    const isDefined = file.after.nodes.some((node) => isFunction(node) && definedName(node) === name);
    const isUsed = context.files.some((other) => uses(other.after, name).some((node) => ownerName(node) !== name));
    return use && isDefined && !isUsed
      ? [findingAtLoss('masks', { file, node: statementOf(use) }, `no longer calls ${name}`)]
      : [];
  });
}

/** A parameter that the failing statement worked on, and that its function now ignores. */
function ignoredParameters(context: MaskingContext): Finding[] {
  return context.sites.flatMap(({ file, statement }) => {
    const owner = statement && file.role === 'source' ? ownerName(statement) : undefined;
    // Several classes may have a method of that name.
    const [olds = [], news = []] = [file.before, file.after].map(({ tree }) =>
      tree?.nodes.filter((node) => isFunction(node) && owner !== undefined && definedName(node) === owner),
    );
    const now = news[olds.findLastIndex((node) => statement && node.contains(statement))] ?? news[0];
    const parameters = now?.child('parameters', 'parameter');
    if (!statement || !now || !parameters || file.before.tree?.hasError) return [];
    const declared = (isName(parameters) ? [parameters] : parameters.children).map(
      (parameter) => namesIn(parameter)[0],
    );
    const ignored = ownNodes(statement).find(
      (node) =>
        node.type === 'identifier' &&
        !/^(attribute|name)$/.test(node.field ?? '') &&
        !/^(self|cls)$/.test(node.text) &&
        declared.includes(node.text) &&
        !namesIn(now.child('body') ?? now).includes(node.text),
    );
    return ignored
      ? [findingAtLoss('doubt', { file, node: statement }, `no longer uses the argument ${ignored.text}`)]
      : [];
  });
}

/** However a patch got rid of the failing work, what that work used is left lying. */
export const unusedLeftovers: Detector = (context) => [
  ...context.sources.flatMap((file) => abandonedFunctions(context, file)),
  ...ignoredParameters(context),
];
