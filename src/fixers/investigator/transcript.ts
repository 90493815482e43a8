import type { Message, ToolCall } from '../../providers/model';
import { tokensOf } from '../../providers/turns';
import { clipTokens } from '../model/budget';

export interface Answer {
  readonly call: ToolCall;
  readonly text: string;
}

/** One reply of the model, and what it was told in return. */
export interface Turn {
  readonly text: string;
  /** Its calls came through the provider's tool calling, and not as text. */
  readonly native: boolean;
  readonly rawTurn?: unknown;
  readonly answers: readonly Answer[];
  /** Said when it called nothing. */
  readonly reminder?: string;
  /** The number that its first step got, or would have got. */
  readonly firstStep: number;
  /** Its answers are cut to a line or two, to make room. */
  readonly isShortened?: boolean;
}

const droppedAnswerTokens = 40;
const shareAfterShortening = 2 / 3;

function messagesOf(turn: Turn, answerTokens = turn.isShortened ? droppedAnswerTokens : Infinity): Message[] {
  const { text, native, rawTurn, answers, reminder } = turn;
  const told = answers.map(({ call, text: answer }) => ({ call, content: clipTokens(answer, answerTokens) }));
  if (!native || answers.length === 0) {
    const content = reminder ?? told.map((answer) => answer.content).join('\n\n');
    return [
      { role: 'assistant', content: text.trim() || '(nothing)', rawTurn },
      { role: 'user', content },
    ];
  }
  return [
    { role: 'assistant', content: text, toolCalls: answers.map(({ call }) => call), rawTurn },
    ...told.map(({ call: { id, name }, content }) => ({ role: 'tool' as const, content, answers: { id, name } })),
  ];
}

const sizeOf = (turns: readonly Turn[]): number => tokensOf(turns.flatMap((turn) => messagesOf(turn)));

/** A request with no tools on offer may hold no tool calls, so earlier ones are told as text. */
export function asTextTurn(turn: Turn): Turn {
  if (!turn.native) return turn;
  const calls = turn.answers.map(
    ({ call }) => `{"tool": ${JSON.stringify(call.name)}, "arguments": ${call.arguments || '{}'}}`,
  );
  return { ...turn, native: false, text: [turn.text, ...calls].join('\n') };
}

/**
 * Takes the output from the oldest turns, once they pass `tokens`. It makes room for several more at a time, since each
 * change to earlier turns costs the server's cache of the prompt, and with Anthropic the reasoning that followed them.
 */
export function shortenOldTurns(turns: readonly Turn[], tokens: number): Turn[] {
  let total = sizeOf(turns);
  const goal = total > tokens ? tokens * shareAfterShortening : tokens;
  return turns.map((turn, index) => {
    if (total <= goal || index === turns.length - 1) return turn;
    const shortened = { ...turn, isShortened: true };
    total -= sizeOf([turn]) - sizeOf([shortened]);
    return shortened;
  });
}

/** The turns within `tokens`. The oldest go first, and then the last one's output is cut. */
export function fitTurns(turns: readonly Turn[], tokens: number): { messages: Message[]; dropped: number } {
  let total = sizeOf(turns);
  let dropped = 0;
  for (const turn of turns) {
    if (total <= tokens) break;
    if (turn === turns.at(-1)) {
      const room = (tokens - tokensOf(messagesOf(turn, 0))) / Math.max(turn.answers.length, 1);
      return { messages: messagesOf(turn, Math.max(room, droppedAnswerTokens)), dropped };
    }
    total -= sizeOf([turn]);
    dropped++;
  }
  return { messages: turns.slice(dropped).flatMap((turn) => messagesOf(turn)), dropped };
}
