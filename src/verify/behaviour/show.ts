import type { BehaviourChange } from '../verdict';
import type { WatchedFunction } from './marks';
import type { Pair } from './pairs';
import {
  essenceOf,
  isTagged,
  kindOf,
  type RecordedCall,
  type CallOutcome,
  type CallValue,
  type WatchedLanguage,
} from './values';

const most = { parts: 6, text: 60, line: 160 };
const pythonWords: Readonly<Record<string, string>> = { null: 'None', true: 'True', false: 'False' };

/** Long text is left out whole, and a line is cut between values: half a secret would no longer be recognised. */
function joined(parts: readonly string[], isWhole: boolean): string {
  if (isWhole) return parts.join(', ');
  let length = 0;
  const shown = parts.filter(
    (part, index) => (length += part.length) < most.line * (index === 0 ? 2 : 1) && index < most.parts,
  );
  return [...shown, ...(shown.length < parts.length ? ['…'] : [])].join(', ');
}

export function showText(text: string, isWhole = false): string {
  if (!isWhole && text.length > 2 * most.text) return `<${text.length} characters>`;
  return text.includes("'") ? JSON.stringify(text) : `'${JSON.stringify(text).slice(1, -1).replaceAll('\\"', '"')}'`;
}

/** As the language would write it. */
export function showValue(value: CallValue | undefined, language: WatchedLanguage, isWhole = false): string {
  if (typeof value === 'string') return showText(value, isWhole);
  if (!isTagged(value)) return (language === 'python' && pythonWords[String(value)]) || String(value);
  const show = (part: CallValue): string => showValue(part, language, isWhole);
  const { type, items, entries, text } = value;
  if (items) {
    const inner = joined(items.map(show), isWhole);
    return /^(list|Array)$/.test(type) ? `[${inner}]` : `${type === 'tuple' ? '' : type}(${inner})`;
  }
  if (!entries) return text || (type === 'cut' ? '…' : `<${type}>`);
  const isName = (key: CallValue): key is string => type !== 'dict' && typeof key === 'string' && /^[\w$]+$/.test(key);
  const pairs = entries.map(([key, item]) => `${isName(key) ? key : show(key)}: ${show(item)}`);
  return `${/^(dict|Object)$/.test(type) ? '' : `${type} `}{${joined(pairs, isWhole)}}`;
}

const keywordOf = ({ args, keywords }: RecordedCall, index: number): string | undefined =>
  keywords[index - args.length + keywords.length];

export function argumentName(call: RecordedCall, { parameters }: WatchedFunction, index: number): string {
  return keywordOf(call, index) ?? parameters[index]?.name ?? `argument ${index + 1}`;
}

/** Every argument has its name where that could tell the redactor of a secret. */
function showCall({ call, callee }: Pair): string {
  const args = call.args.map((value, index) => {
    const shown = showValue(value, callee.language);
    const given = callee.parameters[index]?.name ?? '';
    const name = keywordOf(call, index) ?? (/pass|secret|token|key|auth|cred/i.test(given) ? given : '');
    return name ? `${name}=${shown}` : shown;
  });
  const receiver = callee.isMethod ? `${args.shift() ?? ''}.` : '';
  return `${receiver}${callee.name}(${joined(args, false)})`;
}

function showOutcome({ call, callee }: Pair, outcome: CallOutcome, other: CallOutcome | undefined): string {
  if (outcome.error !== undefined) return outcome.error;
  const show = (value: CallValue | undefined): string => showValue(value, callee.language);
  const changed = outcome.args.flatMap((value, index) => {
    const isSame = essenceOf(call.args[index]) === essenceOf(value);
    const isAsOther = other?.error === undefined && essenceOf(other?.args[index]) === essenceOf(value);
    return isSame || isAsOther ? [] : `${argumentName(call, callee, index)} = ${show(value)}`;
  });
  const isPrinter = kindOf(outcome.result) === 'nothing' && outcome.printed;
  const ending = isPrinter ? `prints ${show(outcome.printed?.trim())}` : show(outcome.result);
  return changed.length > 0 ? `${ending}, leaving ${joined(changed, false)}` : ending;
}

export function showChange(pair: Pair): BehaviourChange {
  const { before, after } = pair;
  return {
    call: showCall(pair),
    before: before ? showOutcome(pair, before, after) : 'not called',
    after: showOutcome(pair, after, before),
  };
}
