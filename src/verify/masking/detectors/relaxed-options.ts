import { gained, lost } from '../changed-file';
import { findingAt, findingAtLoss, type Detector } from '../context';
import {
  assignmentOf,
  branchesAround,
  calledName,
  calleeOf,
  isCall,
  isStatement,
  namesIn,
  statementOf,
} from '../syntax/nodes';
import type { Node } from '../syntax/tree';
import { keyText } from '../syntax/values';
import { partsOf } from '../words';

const lenientCall = /^(safe_substitute|model_construct|dropna|fillna|nan_to_num|unwrap_or(_default|_else)?)$/;

/** Whether setting `name` to `value` turns a check off or has errors ignored. */
export function isLenient(name: string, value: string): boolean {
  const words = partsOf(name).join(' ');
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
  const isOption = /^(keyword_argument|pair|default_parameter)$/.test(node.type);
  const [name, value] = isOption ? node.children : [assignmentOf(node)?.target, assignmentOf(node)?.value];
  return name && value && name.end - name.start < 60 && value.children.length === 0
    ? { name: keyText(name), value: keyText(value) }
    : undefined;
}

/** Options and switches that tell the code to let the fault through. */
export const relaxedOptions: Detector = (context) => {
  const lenient = gained(context.sources, (node) => {
    const setting = settingOf(node);
    if (setting && isLenient(setting.name, setting.value)) return setting.name;
    // These report a refusal by their result, which a statement discards.
    if (/^Reflect\.(set|deleteProperty|defineProperty)$/.test(calleeOf(node)) && isStatement(node)) return 'Reflect';
    return isCall(node) && lenientCall.test(calledName(node)) && calledName(node);
  }).filter(({ node }) => !context.covered || /valid|check|verif|strict/i.test(settingOf(node)?.name ?? ''));
  const strict = lost(context.sources, (node) => {
    const setting = node.type === 'keyword_argument' ? settingOf(node) : undefined;
    return (
      setting?.value === 'true' &&
      isLenient(setting.name, 'false') &&
      !context.reportedWords.has(setting.name) &&
      setting.name
    );
  });

  const guards = context.failingStatements.flatMap(branchesAround);
  const switches = new Set(guards.flatMap(({ branch }) => namesIn(branch.condition)));
  const flipped = context.sources.flatMap((file) =>
    file.edits.flatMap(({ before, after }) => {
      const flips = before && after?.parent && /^(true|false)$/.test(before.type) && /^(true|false)$/.test(after.type);
      return flips && after.parent && !context.covered && switches.has(settingOf(after.parent)?.name ?? '')
        ? [{ file, node: statementOf(after) }]
        : [];
    }),
  );
  return [
    ...lenient.map((found) => findingAt('doubt', found, 'lets the error through instead of fixing it')),
    ...strict.map((found) => findingAtLoss('doubt', found, 'drops the option that reported the error')),
    ...flipped.map((found) => findingAt('masks', found, 'switches the failing work off')),
  ];
};
