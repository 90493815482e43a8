import { replacements, type ChangedFile } from './changed-file';
import type { MaskingContext } from './detector';
import type { Node } from './syntax/node';
import { isRespelling, nameParts } from './words';

const unknownName =
  /NameError|AttributeError|ImportError|ModuleNotFound|ReferenceError|is not a (function|constructor)|is not defined|unexpected keyword|does not provide|Invalid Chai property|\bTS(2304|2305|2339|2551|2552|2561|2724)\b|undefined:|cannot find|fixture '/;

function definedIn(context: MaskingContext, side: 'before' | 'after', name: string): boolean {
  return context.sources.some((file) => file[side].nodes.some((node) => node.field === 'name' && node.text === name));
}

/** Whether the failure says that this name does not exist. */
export function isReportedUnknown(context: MaskingContext, name: string): boolean {
  return unknownName.test(context.errorText) && context.reportedWords.has(name);
}

/** Whether a node stood there before, but for the spelling of an unknown name, or of the definition that it was meant for. */
export function onlyRespells(context: MaskingContext, file: ChangedFile, node: Node): boolean {
  const respelt = replacements([file]).filter(
    ({ old, node: fresh }) =>
      node.contains(fresh) &&
      (isReportedUnknown(context, old.text) || isReportedUnknown(context, fresh.text)) &&
      isRespelling(old.text, fresh.text),
  );
  const [first] = respelt;
  const original = first?.old.ancestors()[first.node.ancestors().indexOf(node)];
  if (!original) return false;
  const corrected = new Map(respelt.map((each) => [each.old.text, each.node.text]));
  const spell = (text: string): string => text.replace(/[\p{L}\p{N}_$]+/gu, (word) => corrected.get(word) ?? word);
  return spell(original.text) === spell(node.text);
}

/** Whether a test that says `fresh` where it said `old` still means what it meant. */
export function isCorrectedName(
  context: MaskingContext,
  old: string,
  fresh: string,
  inAssertion: boolean,
  isImported: boolean,
): boolean {
  const followsRename =
    definedIn(context, 'before', old) &&
    !definedIn(context, 'after', old) &&
    definedIn(context, 'after', fresh) &&
    !definedIn(context, 'before', fresh);
  if (followsRename) return true;
  if (!isReportedUnknown(context, old)) return false;
  if (isRespelling(old, fresh)) return true;
  if (/^(assert|to[A-Z])/.test(old)) return false;
  const sharesWord = nameParts(old).some((part) =>
    nameParts(fresh).some((other) => other.startsWith(part) || part.startsWith(other)),
  );
  return (
    isImported || (sharesWord && !/expected|want/i.test(fresh)) || (!inAssertion && context.reportedWords.has(fresh))
  );
}
