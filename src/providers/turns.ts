import { randomBytes } from 'node:crypto';
import * as z from 'zod';
import { parseJson } from '../system/json';
import type { Image, Message, ToolCall } from './model';

const jsonObject = z.record(z.string(), z.unknown());

/** For a server that gives its calls none. Nine letters and digits, the one form that every server accepts. */
export function newCallId(): string {
  return randomBytes(5).toString('hex').slice(0, 9);
}

/** Servers refuse a history with malformed arguments, so those go back empty. The tool's answer names the fault. */
export function argumentsObject(call: ToolCall): Record<string, unknown> {
  return jsonObject.safeParse(parseJson(call.arguments)).data ?? {};
}

export function argumentsText(call: ToolCall): string {
  return jsonObject.safeParse(parseJson(call.arguments)).success ? call.arguments : '{}';
}

export function dataUrl({ mediaType, base64 }: Image): string {
  return `data:${mediaType};base64,${base64}`;
}

/** All that a message says in words, to count its tokens. */
export function textOf({ content, toolCalls = [] }: Pick<Message, 'content' | 'toolCalls'>): string {
  return content + toolCalls.map((call) => call.name + call.arguments).join('');
}
