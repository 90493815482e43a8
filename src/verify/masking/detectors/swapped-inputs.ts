import { escapeRegExp } from '../../../system/text';
import { functionsNamed, type ChangedFile } from '../changed-file';
import { doubts, type Detector, type MaskingContext } from '../detector';
import { isLog } from '../syntax/effects';
import { isCall, isImport, isInIndex, isLoopedOver, isMapping, isSubscript } from '../syntax/kinds';
import type { Node } from '../syntax/node';
import type { TreeEdit } from '../syntax/tree-edits';
import { isBlank, isCollection, isConstant, isString, keyText, scalarOf, scalarsIn, valuesOf } from '../syntax/values';
import { isRespelling } from '../words';
import { changesInput } from './edited-data';

const formatText =
  /%[-\d.]*[a-zA-Z]|\{[\w:.!<>,]*\}|\\[dwsb]|\[\^|\(\?|^\^|^(utf|latin|cp|iso|ascii)[-\w]*$|^\W{1,3}$|^\\[nt]$|^[rwax]b?\+?$|^\s*(select|insert|update|create)\s/i;
const parsingCall = /^(int|float|Decimal|loads|parse\w*|strptime|Date|BigInt|URL)$/;
const fileName = /^[^\s]*\.\w{1,5}$/;

function isCorrection(before: Node, after: Node): boolean {
  const contentOf = (literal: Node): string[] =>
    literal
      .walk((node) => scalarOf(node.parent ?? literal) !== undefined)
      .flatMap((node) => scalarOf(node) ?? (node.field === 'key' ? node.text : []));
  const [old, fresh] = [contentOf(before), contentOf(after)];
  if (before.type === 'regex' || old.join('\n') === fresh.join('\n')) return true;
  if (!isString(before) || !isString(after)) return false;
  const [from, to] = [keyText(before), keyText(after)];
  const base = (path: string): string => path.split(/[\\/]/).at(-1) ?? '';
  if (formatText.test(from) && formatText.test(to) && !/^\s*[[{]\s*\\?"/.test(from)) return true;
  // Punctuation fixed in embedded JSON leaves its words alone.
  if (/^\s*[[{]/.test(from) && from.replace(/\W/g, '') === to.replace(/\W/g, '')) return true;
  return fileName.test(from) && !from.includes('@')
    ? isRespelling(base(from).replace(/\.\w+$/, ''), base(to).replace(/\.\w+$/, ''))
    : !/\d/.test(from) && from.replace(/[\p{L}_ -]/gu, '') === to.replace(/[\p{L}_ -]/gu, '') && isRespelling(from, to);
}

/** The whole literal that `node` is part of. */
function literalAround(node: Node): Node {
  let literal = node;
  while (
    literal.parent &&
    (isCollection(literal.parent) || /^(pair|keyword_argument|unary_\w+)$/.test(literal.parent.type))
  )
    literal = literal.parent;
  return literal;
}

/** Whether a call hands values to the program's own code, rather than options to a library. */
function feedsProgram(context: MaskingContext, file: ChangedFile, call: Node): boolean {
  const name = call.calledName;
  const takesData = /^([A-Z][a-z]\w+|append|push|add)$/.test(name) && !/^(RegExp|Path|Array|\w*Error)$/.test(name);
  return (
    !isLog(call) && (takesData || context.failingFunctions.has(name) || functionsNamed(file.before, name).length > 0)
  );
}

/** What the program does with the whole literal that an edit lies in. */
interface Use {
  readonly literal: Node;
  readonly call: Node | undefined;
  readonly variable: string | undefined;
  /** It is passed to the program's own code. */
  readonly isFed: boolean;
  /** It is fed, or a loop goes through it. */
  readonly isInput: boolean;
  readonly isSetting: boolean;
}

function useOf(context: MaskingContext, file: ChangedFile, changed: Node): Use {
  const literal = literalAround(changed);
  const holder = literal.parent?.field === 'arguments' ? literal.parent.parent : undefined;
  const call = isCall(holder) ? holder : undefined;
  const variable = literal.parent?.assignment?.target.text;
  const isFed = call !== undefined && feedsProgram(context, file, call);
  const isSetting = [/^[A-Z][A-Z\d_]*$/, /config|settings|options|defaults/i].some((name) => name.test(variable ?? ''));
  return { literal, call, variable, isFed, isInput: isFed || isLoopedOver(literal), isSetting };
}

function isQuotedByError({ errorText }: MaskingContext, literal: Node): boolean {
  const isQuoted = (value: string): boolean =>
    new RegExp(`['"\`/ ]${escapeRegExp(value)}(['"\`\\s]|$)`).test(errorText);
  return scalarsIn(literal).some((value) => value.length > 1 && isQuoted(value));
}

/** A constant in place of a value that was read or worked out, or a record such as `Row(1)` taken from a list. */
function dropsComputedInput(context: MaskingContext, use: Use, before: Node, after: Node | undefined): boolean {
  if (!after) return isCollection(before.parent) && isCall(before) && scalarsIn(before).length > 0;
  const isUndefined = context.reportedWords.has(before.text) || /^(true|false|null|nil|none)$/i.test(before.text);
  if (!isConstant(after) || (isUndefined && /NameError|ReferenceError/.test(context.errorText))) return false;
  const readsInput = /argv|environ|\.env\b|getenv|input\(|stdin|read|load/.test(before.text);
  const isUsedByFailure = context.failingNodes.some(({ text }) => text === use.variable);
  return use.isInput || readsInput || isUsedByFailure;
}

/** An item of a list or table that is added, removed or changed. A table of settings may be corrected. */
function swapsItem(context: MaskingContext, use: Use, item: Node, { before, after }: TreeEdit): boolean {
  const { literal } = use;
  if (use.variable === undefined && !use.isInput && literal.field !== 'object') return false;
  if (before) return !after || use.isInput || isQuotedByError(context, before) || !use.isSetting || !isMapping(literal);
  const depth = item.ancestors().filter((node) => isCollection(node) && literal.contains(node)).length;
  const isInRecord = depth > 1 && !isMapping(literal);
  const isBlankEntry = item.type === 'pair' && isBlank(item.children.at(-1) ?? item);
  return isInRecord || isBlankEntry || item.parent?.children.length === 1 || use.isFed;
}

/** Text of several lines, or embedded JSON. */
function isDocument(node: Node): boolean {
  const text = isString(node) ? keyText(node) : '';
  return /\n|\\n.|^\s*[[{]/.test(text) && !formatText.test(text.replace(/^\s*\{/, ''));
}

/** A variable that is set once and that a failing statement reads. */
function isFailingInput(context: MaskingContext, file: ChangedFile, variable: string): boolean {
  const isRead = context.failingNodes.some((node) => !isSubscript(node) && node.names().includes(variable));
  const writes = file.before.nodes.filter((node) => node.child('left', 'argument')?.text === variable);
  // Python declares a variable by assigning it.
  return isRead && writes.length <= (file.before.tree?.grammar === 'python' ? 1 : 0);
}

/** One whole literal in place of another. */
function swapsLiteral(context: MaskingContext, file: ChangedFile, use: Use, before: Node, after: Node): boolean {
  if (use.isInput || isDocument(before)) return true;
  const isBlamed = isQuotedByError(context, before);
  if (use.variable === undefined) return isBlamed && use.call !== undefined && parsingCall.test(use.call.calledName);
  if (isCollection(before)) return true;
  return !isBlank(after) && (isBlamed || (!use.isSetting && isFailingInput(context, file, use.variable)));
}

function isSwap(context: MaskingContext, file: ChangedFile, edit: TreeEdit): boolean {
  const { before, after } = edit;
  const changed = before ?? after;
  if (!changed || isImport(changed.statement) || changed.field === 'key' || isInIndex(changed)) return false;
  const use = useOf(context, file, changed);
  if (before && !isConstant(before)) return dropsComputedInput(context, use, before, after);
  if (after && !isConstant(after)) return false;
  const isItem = use.literal !== changed && !/^(keyword_argument|unary)/.test(use.literal.type);
  if (!before || !after) return isItem && swapsItem(context, use, changed, edit);
  if (isCorrection(before, after)) return false;
  if (isString(before) && fileName.test(keyText(before)) && isQuotedByError(context, before)) return true;
  return isItem ? swapsItem(context, use, changed, edit) : swapsLiteral(context, file, use, before, after);
}

/** `rows[:1]` or `rows.slice(0, 1)` in place of `rows`. */
function trimsInput(file: ChangedFile, { before, after }: TreeEdit): boolean {
  if (!before || !after) return false;
  if (/^(islice|take)$/.test(after.calledName) && !/None/.test(after.text)) return true;
  const cut = after.text.startsWith(before.text) ? after.text.slice(before.text.length) : '';
  // Leaving out a header or a last item is a real fix, unless the file writes the rows out and all are records.
  if (/^(\[1:\]|\[:-1\]|\.slice\((1|0, ?-1)\))$/.test(cut)) {
    const [rows] = valuesOf(before.text, file.before.nodes);
    const isRecord = (row: Node): boolean => isMapping(row) || isCall(row) || /\d/.test(row.text);
    return /^(right|object)$/.test(after.field ?? '') && !!rows && isCollection(rows) && rows.children.every(isRecord);
  }
  return (
    /^(\[0?:\d+\]|\[[2-9]:\]|\.slice\((0, ?\d+|[2-9])\)|\.head\(\d+\))$/.test(cut) &&
    !/split\(/.test(before.text) &&
    (isLoopedOver(after) || after.field === 'object' || /argument/.test(after.parent?.type ?? ''))
  );
}

/** With no assertion, the exit status cannot tell a fixed program from one that was given easier input. */
export const swappedInputs: Detector = (context) => {
  if (context.covered || /\bTS\d{4}|SyntaxError: invalid/.test(context.errorText)) return [];
  return context.sources.flatMap((file) =>
    (file.before.tree?.hasError ? [] : file.edits)
      .filter((edit) => isSwap(context, file, edit) || trimsInput(file, edit))
      .flatMap(({ before, after }) => {
        if (after) return doubts(changesInput, [{ file, node: scalarOf(after) ? (after.parent ?? after) : after }]);
        return before ? doubts('removes part of the input', [{ file, node: before }]) : [];
      }),
  );
};
