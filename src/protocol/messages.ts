import * as z from 'zod';
import { noticeActions, type PanelState } from './views';

const typedText = z.string().max(20_000);
const index = z.number().int().nonnegative();

/** What the panel may ask for. It sends ids and what the user typed or pasted, never a path. */
export const viewMessageSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.enum(['ready', 'dismissNotice', 'closeBox', 'attach']) }),
  z.object({ kind: z.literal('pasted'), text: z.string() }),
  z.object({ kind: z.literal('described'), text: typedText, command: typedText }),
  z.object({ kind: z.literal('pastedImage'), base64: z.string() }),
  z.object({ kind: z.literal('detach'), attachment: index }),
  z.object({ kind: z.literal('action'), action: z.enum(noticeActions) }),
  z.object({ kind: z.enum(['debug', 'reveal', 'dismiss', 'mute']), entryId: z.string() }),
  z.object({ kind: z.enum(['reopen', 'forget']), savedId: z.string() }),
  // `reviewId` changes with every patch and question, so a late click cannot land on one that the user has not seen.
  z.object({
    kind: z.enum([
      'accept',
      'reject',
      'undo',
      'cancel',
      'close',
      'retry',
      'investigate',
      'writeTest',
      'bisect',
      'confirmTest',
      'verifyAgain',
      'verifyInTerminal',
      'changeCommand',
      'showSent',
      'stepIntoCrash',
      'saveProfile',
      'export',
    ]),
    reviewId: z.string(),
  }),
  z.object({ kind: z.enum(['revise', 'followUp']), reviewId: z.string(), note: typedText }),
  z.object({ kind: z.enum(['openDiff', 'choose', 'search']), reviewId: z.string(), index }),
  /** `file` is a place in `ReviewView.linkable`. */
  z.object({ kind: z.literal('open'), reviewId: z.string(), file: index, line: z.number().int().positive() }),
  z.object({ kind: z.literal('answerAccess'), reviewId: z.string(), answer: z.enum(['once', 'always', 'no']) }),
  z.object({ kind: z.literal('answerApproval'), reviewId: z.string(), run: z.boolean() }),
  z.object({ kind: z.literal('answerQuestion'), reviewId: z.string(), text: typedText.nullable() }),
  z.object({
    kind: z.literal('answerConsent'),
    reviewId: z.string(),
    answer: z.enum(['run', 'runInTerminal', 'restart', 'skip']),
    command: typedText,
    afterwards: z.enum(['nothing', 'request', 'page']).optional(),
    request: z.string().optional(),
  }),
]);

export type ViewMessage = z.infer<typeof viewMessageSchema>;

/** The host always sends the whole state. */
export type HostMessage = { readonly kind: 'state'; readonly state: PanelState };
