import { gained, lost, replacements, type NodeInFile } from '../changed-file';
import { doubts, masks, type Detector, type MaskingContext } from '../detector';
import { branchesAround } from '../syntax/conditions';
import type { Node } from '../syntax/node';
import { isStatement, namedValueOf } from '../syntax/kinds';
import { isBoolean, keyText } from '../syntax/values';
import { nameParts } from '../words';

const lenientCall = /^(safe_substitute|model_construct|dropna|fillna|nan_to_num|unwrap_or(_default|_else)?)$/;

/** Whether setting `name` to `value` turns a check off or has errors ignored. */
export function isLenient(name: string, value: string): boolean {
  const words = nameParts(name).join(' ');
  if (/^(errors|on bad lines|on error)$/.test(words))
    return /^(ignore|coerce|replace|skip|warn|surrogateescape)$/.test(value);
  if (
    /^(skip|ignore|disable|bypass|no|suppress|allow) ?(\w+ )?(errors?|valid\w*|invalid|checks?|verif\w*|keys|failures?)$|^(dry run|return exceptions|lenient|silent)$/.test(
      words,
    )
  )
    return value === 'true';
  return (
    /\b(strict|check|checks|validat\w+|verify|enforce|raise|throw|reject|required)\b/.test(words) && value === 'false'
  );
}

function settingOf(node: Node): { name: string; value: string } | undefined {
  const { target, value } = namedValueOf(node) ?? {};
  const isSimple = target && value && target.end - target.start < 60 && value.children.length === 0;
  return isSimple ? { name: keyText(target), value: keyText(value) } : undefined;
}

function lenientName(node: Node): string | false {
  const setting = settingOf(node);
  if (setting && isLenient(setting.name, setting.value)) return setting.name;
  // These report a refusal by their result, which a statement discards.
  if (/^Reflect\.(set|deleteProperty|defineProperty)$/.test(node.callee) && isStatement(node)) return 'Reflect';
  return lenientCall.test(node.calledName) && node.calledName;
}

function strictName({ reportedWords }: MaskingContext, node: Node): string | false {
  const { name = '', value } = (node.type === 'keyword_argument' && settingOf(node)) || {};
  return value === 'true' && isLenient(name, 'false') && !reportedWords.has(name) && name;
}

/** A switch that the failing code lies under, set the other way. */
function flippedSwitches({ sources, failingStatements }: MaskingContext): NodeInFile[] {
  const switches = new Set(failingStatements.flatMap(branchesAround).flatMap(({ condition }) => condition.names()));
  return replacements(sources)
    .filter(
      ({ old, node }) => isBoolean(old) && isBoolean(node) && switches.has(settingOf(node.parent ?? node)?.name ?? ''),
    )
    .map(({ file, node }) => ({ file, node: node.statement }));
}

/** Options and switches that tell the code to let the fault through. */
export const relaxedOptions: Detector = (context) => {
  const { sources, covered } = context;
  const lenient = gained(sources, lenientName).filter(
    ({ node }) => !covered || /valid|check|verif|strict/i.test(settingOf(node)?.name ?? ''),
  );
  const strict = lost(sources, (node) => strictName(context, node));
  return [
    ...doubts('lets the error through instead of fixing it', lenient),
    ...doubts('drops the option that reported the error', strict),
    ...masks('switches the failing work off', covered ? [] : flippedSwitches(context)),
  ];
};
