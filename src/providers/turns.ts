import { randomBytes } from 'node:crypto';
import * as z from 'zod';
import { parseJson } from '../system/json';
import { estimateTokens } from '../system/tokens';
import type { Image, Message, ToolCall, ToolSpec } from './model';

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

/** An estimate, for the words and calls of the messages and for the tools on offer. */
export function tokensOf(messages: readonly Message[], tools?: readonly ToolSpec[]): number {
  const texts = messages.map(({ content, toolCalls = [] }) => content + JSON.stringify(toolCalls));
  return texts.reduce((sum, text) => sum + estimateTokens(text), tools ? estimateTokens(JSON.stringify(tools)) : 0);
}
