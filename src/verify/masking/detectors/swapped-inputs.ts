import { escapeRegExp } from '../../../system/text';
import type { ChangedFile } from '../changed-file';
import { findingAt, findingAtLoss, type Detector, type MaskingContext } from '../context';
import { isLog } from '../syntax/effects';
import {
  assignmentOf,
  calledName,
  definedName,
  isCall,
  isFunction,
  isImport,
  isMapping,
  isSubscript,
  namesIn,
  ownNodes,
  statementOf,
} from '../syntax/nodes';
import type { Node } from '../syntax/tree';
import type { TreeEdit } from '../syntax/tree-edits';
import { isBlank, isCollection, isConstant, isString, keyText, scalarOf, scalarsIn } from '../syntax/values';
import { isRespelling } from '../words';

const formatText =
  /%[-\d.]*[a-zA-Z]|\{[\w:.!<>,]*\}|\\[dwsb]|\[\^|\(\?|^\^|^(utf|latin|cp|iso|ascii)[-\w]*$|^\W{1,3}$|^\\[nt]$|^[rwax]b?\+?$|^\s*(select|insert|update|create)\s/i;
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
  // Punctuation mended in embedded JSON leaves its words alone.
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

function callTaking(literal: Node): Node | undefined {
  const call = literal.parent?.field === 'arguments' ? literal.parent.parent : undefined;
  return call && isCall(call) ? call : undefined;
}

/** Whether a call hands values to the program's own code, rather than options to a library. */
function feedsProgram(context: MaskingContext, file: ChangedFile, call: Node): boolean {
  const name = calledName(call);
  if (isLog(call)) return false;
  if (
    context.failingFunctions.has(name) ||
    (/^([A-Z][a-z]\w+|append|push|add)$/.test(name) && !/^(Error|RegExp|Path|Array|\w+Error)$/.test(name))
  )
    return true;
  return file.before.tree?.nodes.some((node) => isFunction(node) && definedName(node) === name) ?? false;
}

function isSwap(context: MaskingContext, file: ChangedFile, { before, after }: TreeEdit): boolean {
  const changed = before ?? after;
  if (
    !changed ||
    isImport(statementOf(changed)) ||
    (before && after && isConstant(before) && isConstant(after) && isCorrection(before, after))
  )
    return false;
  if (
    changed.field === 'key' ||
    changed.ancestors().some((node) => node.field === 'subscript' || node.field === 'index') ||
    /subscript|index/.test(changed.field ?? '')
  )
    return false;
  const literal = literalAround(changed);
  const call = callTaking(literal);
  const variable = literal.parent && assignmentOf(literal.parent)?.target.text;
  const isLooped = literal.field === 'right' && /^for/.test(literal.parent?.type ?? '');
  const isFed = call !== undefined && feedsProgram(context, file, call);
  const isSetting =
    variable !== undefined &&
    /^[A-Z][A-Z\d_]*$|config|settings|options|defaults/i.test(variable) &&
    (variable === variable.toUpperCase() || /config|settings|options|defaults/i.test(variable));

  if (before && !isConstant(before)) {
    if (!after) return isCollection(before.parent ?? before) && isCall(before) && scalarsIn(before).length > 0;
    const readsInput = /argv|environ|\.env\b|getenv|input\(|stdin|read|load/.test(before.text);
    const failing = context.sites.flatMap(({ statement }) =>
      statement ? ownNodes(statement).map((node) => node.text) : [],
    );
    const isUndefined = context.reportedWords.has(before.text) || /^(true|false|null|nil|none)$/i.test(before.text);
    const isLiteralWord = isUndefined && /NameError|ReferenceError/.test(context.errorText);
    return isConstant(after) && !isLiteralWord && (isFed || isLooped || readsInput || failing.includes(variable ?? ''));
  }
  if (after && !isConstant(after)) return false;
  const isQuotedByError =
    before !== undefined &&
    scalarsIn(before).some(
      (value) => value.length > 1 && new RegExp(`['"\`/ ]${escapeRegExp(value)}(['"\`\\s]|$)`).test(context.errorText),
    );
  if (before && after && isString(before) && fileName.test(keyText(before)) && isQuotedByError) return true;
  if (literal !== changed && literal.type !== 'keyword_argument' && !literal.type.startsWith('unary')) {
    if (variable === undefined && !isFed && !isLooped && literal.field !== 'object') return false;
    const isRecord =
      changed.ancestors().filter((node) => isCollection(node) && literal.contains(node)).length > 1 &&
      literal.type !== 'dictionary' &&
      literal.type !== 'object';
    if (!before)
      return (
        isRecord ||
        (isBlank(changed.children.at(-1) ?? changed) && changed.type === 'pair') ||
        changed.parent?.children.length === 1 ||
        isFed
      );
    return (
      !after ||
      isRecord ||
      isFed ||
      isLooped ||
      isQuotedByError ||
      !isSetting ||
      (literal.type !== 'dictionary' && literal.type !== 'object')
    );
  }
  if (!before || !after) return false;
  const isDocument =
    isString(before) &&
    /\n|\\n.|^\s*[[{]/.test(keyText(before)) &&
    !formatText.test(keyText(before).replace(/^\s*\{/, ''));
  if (isFed || isLooped || isDocument) return true;
  if (variable === undefined)
    return (
      isQuotedByError &&
      call !== undefined &&
      /^(int|float|Decimal|loads|parse\w*|strptime|Date|BigInt|URL)$/.test(calledName(call))
    );
  if (isBlank(after) && !isCollection(before)) return false;
  const reachesFailure = context.sites.some(
    ({ statement }) =>
      statement && ownNodes(statement).some((node) => !isSubscript(node) && namesIn(node).includes(variable)),
  );
  const isAccumulator =
    file.before.tree?.nodes.filter((node) => node.child('left', 'argument')?.text === variable).length ?? 0;
  return (
    isQuotedByError ||
    isCollection(before) ||
    (!isSetting && reachesFailure && isAccumulator <= (file.before.tree?.grammar === 'python' ? 1 : 0))
  );
}

/** `rows[:1]` or `rows.slice(0, 1)` in place of `rows`. Leaving out a header or a last item is a real mend. */
function trimsInput({ before, after }: TreeEdit): boolean {
  if (before && after && /^(islice|take)$/.test(calledName(after)) && !/None/.test(after.text)) return true;
  if (!before || !after?.text.startsWith(before.text)) return false;
  return (
    /^(\[0?:\d+\]|\[[2-9]:\]|\.slice\((0, ?\d+|[2-9])\)|\.head\(\d+\))$/.test(after.text.slice(before.text.length)) &&
    !/split\(/.test(before.text) &&
    ((after.field === 'right' && /^for/.test(after.parent?.type ?? '')) ||
      after.field === 'object' ||
      /argument/.test(after.parent?.type ?? ''))
  );
}

/** `for row in ROWS[1:]`, where the file writes the rows out as records, so that none is a header. */
function skipsRecord(file: ChangedFile, { before, after }: TreeEdit): boolean {
  if (!before || !after?.text.startsWith(before.text) || !/^(right|object)$/.test(after.field ?? '')) return false;
  const rows = file.before.tree?.nodes.map(assignmentOf).find((found) => found?.target.text === before.text)?.value;
  return (
    /^(\[1:\]|\[:-1\]|\.slice\((1|0, ?-1)\))$/.test(after.text.slice(before.text.length)) &&
    rows !== undefined &&
    isCollection(rows) &&
    rows.children.every((row) => isMapping(row) || isCall(row) || /\d/.test(row.text))
  );
}

/** With no assertion, the exit status cannot tell a mended program from one that was given easier input. */
export const swappedInputs: Detector = (context) => {
  if (context.covered || /\bTS\d{4}|SyntaxError: invalid/.test(context.errorText)) return [];
  const seen = 'changes the input instead of the code that fails on it';
  return context.sources.flatMap((file) =>
    (file.before.tree?.hasError ? [] : file.edits)
      .filter((edit) => isSwap(context, file, edit) || trimsInput(edit) || skipsRecord(file, edit))
      .flatMap(({ before, after }) =>
        after
          ? findingAt('doubt', { file, node: scalarOf(after) ? (after.parent ?? after) : after }, seen)
          : before
            ? findingAtLoss('doubt', { file, node: before }, 'removes part of the input')
            : [],
      ),
  );
};
