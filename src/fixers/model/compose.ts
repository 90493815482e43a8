import { renderEvidence } from '../../context';
import type { Evidence } from '../../context/evidence';
import type { Image, Message } from '../../providers/model';
import { TracefixError } from '../../system/errors';
import { estimateTokens } from '../../system/tokens';
import { clipTokens } from './budget';
import { asData, systemPrompt } from './prompts';

/** Something for the model to know beside the evidence. */
export interface Note {
  readonly text: string;
  /** Named texts from a program, a file or an earlier reply, with their secrets already removed. */
  readonly data?: Readonly<Record<string, string>>;
}

export interface Prompt {
  readonly evidence: Evidence;
  /** In reading order. The last have the first claim on the room. */
  readonly notes: readonly Note[];
  readonly task: string;
  readonly images?: readonly Image[];
}

const templateTokens = 40;
const tagTokens = 45;
const leastNoteTokens = 60;

/** One request of at most `tokens`, with the titles of the evidence that had to go. The failure always stays. */
export function composeRequest(prompt: Prompt, tokens: number): { messages: Message[]; dropped: string[] } {
  const room = tokens - estimateTokens(systemPrompt + prompt.task) - templateTokens - tagTokens;
  if (room < 2 * leastNoteTokens) {
    throw new TracefixError(
      'model-overflow',
      "The model's context is too small to hold a failure and a reply.",
      'Give the server a context of at least 2,048 tokens, or choose another model.',
    );
  }
  const spare = room - estimateTokens(renderEvidence(prompt.evidence));
  const notes = fitNotes(prompt.notes, Math.max(spare, Math.floor(room * 0.45)));
  const { text, dropped } = fitEvidence(prompt.evidence, room - estimateTokens(notes));
  const content = [asData('evidence', text), notes, prompt.task].filter(Boolean).join('\n\n');
  return {
    messages: [
      { role: 'system', content: systemPrompt },
      { role: 'user', content, ...(prompt.images?.length && { images: prompt.images }) },
    ],
    dropped,
  };
}

function fitEvidence(evidence: Evidence, tokens: number): { text: string; dropped: string[] } {
  const sections = [...evidence.sections];
  const dropped: string[] = [];
  for (;;) {
    const text = renderEvidence({ ...evidence, sections, omitted: [...evidence.omitted, ...dropped] });
    if (estimateTokens(text) <= tokens) return { text, dropped };
    // The least relevant code goes first, then the values, then the most relevant code.
    const code = sections.filter(({ kind }) => kind === 'code').sort((a, b) => (a.rank ?? 0) - (b.rank ?? 0));
    const next = code.slice(1).at(-1) ?? sections.find(({ kind }) => kind === 'values') ?? code[0];
    if (!next) {
      const failure = sections.map((section) => section.text).join('\n\n');
      const whole = estimateTokens(failure) <= tokens;
      return {
        text: clipTokens(failure, tokens),
        dropped: whole ? dropped : [...dropped, 'the middle of the failure'],
      };
    }
    sections.splice(sections.indexOf(next), 1);
    dropped.push(next.title);
  }
}

function fitNotes(notes: readonly Note[], tokens: number): string {
  // Each needs a useful share, or the oldest are left out.
  const kept = notes.slice(-Math.max(1, Math.floor(tokens / (2 * leastNoteTokens))));
  const shares = share(
    kept.map((note) => estimateTokens(renderNote(note, Infinity))),
    tokens - kept.length,
  );
  return kept.map((note, index) => renderNote(note, shares[index] ?? 0)).join('\n\n');
}

function renderNote({ text, data = {} }: Note, tokens: number): string {
  const entries = Object.entries(data).filter(([, value]) => value.trim());
  const whole = [text, ...entries.map(([name, value]) => asData(name, value))].join('\n');
  if (estimateTokens(whole) <= tokens) return whole;
  const tags = entries.map(([name, value]) => estimateTokens(asData(name, value)) - estimateTokens(value) + 2);
  const sizes = [text, ...entries.map(([, value]) => value)].map(estimateTokens);
  const [textShare = 0, ...shares] = share(sizes, tokens - tags.reduce((sum, size) => sum + size, 0));
  if (textShare < Math.min(estimateTokens(text), 20)) return clipTokens(text, tokens);
  const parts = entries.map(([name, value], index) => asData(name, clipTokens(value, shares[index] ?? 0)));
  return [clipTokens(text, textShare), ...parts].join('\n');
}

/** Divides `total` evenly, and passes what a small claim leaves over on to the larger ones. */
function share(claims: readonly number[], total: number): number[] {
  let left = Math.max(total, 0);
  const ascending = [...claims].sort((a, b) => a - b);
  for (const [index, claim] of ascending.entries()) {
    const even = Math.floor(left / (claims.length - index));
    if (claim > even) return claims.map((size) => Math.min(size, even));
    left -= claim;
  }
  return [...claims];
}
