import type { ToolCall, ToolSpec } from '../../providers/model';
import { hasKey, jsonValues, withoutThoughts } from '../model/reply-text';

/** How a model without tool calling is told of the tools. */
export function describeTools(tools: readonly ToolSpec[]): string {
  const lines = tools.map(({ name, description, parameters }) => {
    const required = Array.isArray(parameters.required) ? (parameters.required as string[]) : [];
    const names = Object.keys(parameters.properties ?? {}).map((key) => (required.includes(key) ? key : `${key}?`));
    return `- ${name}(${names.join(', ')}): ${description}`;
  });
  const form = 'To use a tool, reply with one JSON object with the keys "tool" (its name) and "arguments" (an object).';
  return [form, ...lines, 'An edit is an object with the keys "path", "search" and "replace".'].join('\n');
}

/** The calls in a plain reply. Bare edits, or a bare cause, count as the tool that takes them. */
export function readTextCalls(reply: string, idPrefix: string): ToolCall[] {
  return (jsonValues(withoutThoughts(reply)) ?? []).flat().flatMap((value, index) => {
    const call = callIn(value);
    if (!call) return [];
    const given = typeof call.given === 'string' ? call.given : JSON.stringify(call.given);
    return [{ id: `${idPrefix}-${index}`, name: call.name, arguments: given }];
  });
}

function callIn(value: unknown): { name: string; given: unknown } | undefined {
  const name = hasKey(value, 'tool') ? value.tool : hasKey(value, 'name') ? value.name : undefined;
  if (typeof name === 'string') {
    if (hasKey(value, 'arguments')) return { name, given: value.arguments ?? {} };
    return { name, given: hasKey(value, 'parameters') ? (value.parameters ?? {}) : value };
  }
  if (hasKey(value, 'edits')) return { name: 'try_patch', given: value };
  if (!hasKey(value, 'rootCause')) return undefined;
  if (hasKey(value, 'userAction') && value.userAction) return { name: 'conclude', given: value };
  return { name: 'note', given: { finding: value.rootCause, hypothesis: value.rootCause } };
}
