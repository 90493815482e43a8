import { evidenceBudget } from '../../fixers/model/budget';
import { Asker } from '../../fixers/model/ask';
import type { Note } from '../../fixers/model/compose';
import { stepsNote } from '../../fixers/model/notes';
import { withoutThoughts } from '../../fixers/model/reply-text';
import { UnusableReply } from '../../fixers/model/unusable';
import { TracefixError } from '../../system/errors';
import type { Project } from '../../system/project';
import type { Attachment } from '../attachments';
import type { Budget } from '../budget';
import { prepareRequest } from './fix-request';
import type { SavedInvestigation } from '../history/record';
import { continuation } from '../history/resume';
import { writeRecord } from '../history/store';
import { addUsage } from '../events';
import type { Ports } from '../ports';
import { openContext } from '../context';

export interface FollowUp {
  readonly investigation: SavedInvestigation;
  readonly project: Project;
  readonly question: string;
  readonly attachments?: readonly Attachment[];
  readonly budget?: Partial<Budget>;
}

const task = `Answer the user's question briefly, in Markdown. Claim no result that is not shown above. You cannot change the patch here: for that, the user revises it.`;

function notesOn({ diagnosis, diff, outcome, reason, steps, conversation }: SavedInvestigation): Note[] {
  const data = { cause: diagnosis?.rootCause ?? '', patch: diff ?? '', outcome: `${outcome}: ${reason}` };
  return [
    ...stepsNote(steps),
    { text: 'What the investigation came to:', data },
    ...conversation.map(({ question, answer }) => ({ text: `The user asked: ${question}`, data: { answer } })),
  ];
}

function readAnswer(reply: string): string {
  const answer = withoutThoughts(reply).trim();
  if (!answer) throw new UnusableReply('malformed', 'It is empty.');
  return answer;
}

/** Answers a question about an investigation, and saves it with the answer. Nothing is run. */
export async function followUp(request: FollowUp, ports: Ports, signal: AbortSignal): Promise<SavedInvestigation> {
  const { investigation, project, attachments, budget } = request;
  const context = await openContext({ project, budget }, ports, signal);
  const { model, redactor, emit, meter } = context;
  const question = redactor.redact(request.question.trim());
  if (!question) throw new TracefixError('usage', 'The question is empty.', 'Type a question.');
  if (!model) throw new TracefixError('no-model', 'A question needs a model, and none is connected.', 'Connect one.');
  const { failure, recording } = investigation;
  const tokenBudget = evidenceBudget(await model.contextTokens(signal));
  const continued = { ...continuation(investigation), project, recipe: null, attachments };
  const prepared = await prepareRequest(continued, { failure, recording }, context, { tokenBudget });
  const { evidence, images, background = [] } = prepared;
  const notes = [...notesOn(investigation), ...background, { text: `The user now asks: ${question}` }];
  const asker = new Asker(model, redactor, emit, signal);
  const answer = await asker.ask({ evidence, images, notes, task, read: readAnswer });
  const record = {
    ...investigation,
    updatedAt: new Date().toISOString(),
    conversation: [...investigation.conversation, { question, answer: redactor.redact(answer) }],
    usage: addUsage(investigation.usage, meter.usage),
  };
  await writeRecord(record);
  return record;
}
