import type { ChangedFile } from './changed-file';
import type { Review } from './review';
import type { Node } from './syntax/tree';
import { isRespelling, partsOf } from './words';

const unknownName =
  /NameError|AttributeError|ImportError|ModuleNotFound|ReferenceError|is not a (function|constructor)|is not defined|unexpected keyword|does not provide|Invalid Chai property|\bTS(2304|2305|2339|2551|2552|2561|2724)\b|undefined:|cannot find|fixture '/;

function definedIn(review: Review, side: 'before' | 'after', name: string): boolean {
  return review.sources.some((file) =>
    file[side].tree?.nodes.some((node) => node.field === 'name' && node.text === name),
  );
}

/** Whether the failure says that this name does not exist. */
export function isReportedUnknown(review: Review, name: string): boolean {
  return unknownName.test(review.errorText) && review.reportedWords.has(name);
}

/** Whether a node stood there before, but for the spelling of an unknown name, or of the definition that it was meant for. */
export function onlyRespells(review: Review, file: ChangedFile, node: Node): boolean {
  const respelt = file.edits.flatMap(({ before, after }) =>
    before &&
    after &&
    node.contains(after) &&
    (isReportedUnknown(review, before.text) || isReportedUnknown(review, after.text)) &&
    isRespelling(before.text, after.text)
      ? [{ before, after }]
      : [],
  );
  const [first] = respelt;
  const old = first?.before.ancestors()[first.after.ancestors().indexOf(node)];
  if (!old) return false;
  const mended = new Map(respelt.map(({ before, after }) => [before.text, after.text]));
  const spell = (text: string): string => text.replace(/[\p{L}\p{N}_$]+/gu, (word) => mended.get(word) ?? word);
  return spell(old.text) === spell(node.text);
}

/** Whether a test that says `fresh` where it said `old` still means what it meant. */
export function isMendedName(
  review: Review,
  old: string,
  fresh: string,
  inAssertion: boolean,
  isImported: boolean,
): boolean {
  const followsRename =
    definedIn(review, 'before', old) &&
    !definedIn(review, 'after', old) &&
    definedIn(review, 'after', fresh) &&
    !definedIn(review, 'before', fresh);
  if (followsRename) return true;
  if (!isReportedUnknown(review, old)) return false;
  if (isRespelling(old, fresh) && !/^(assert|to[A-Z])/.test(old)) return true;
  if (/^(assert|to[A-Z])/.test(old)) return isRespelling(old, fresh);
  const sharesWord = partsOf(old).some((part) =>
    partsOf(fresh).some((other) => other.startsWith(part) || part.startsWith(other)),
  );
  return (
    isImported || (sharesWord && !/expected|want/i.test(fresh)) || (!inAssertion && review.reportedWords.has(fresh))
  );
}
