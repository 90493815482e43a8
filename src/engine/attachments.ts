import path from 'node:path';
import { Readable } from 'node:stream';
import { reduceLog } from '../context/reduce-log';
import { isPrivateKey, isSecretFile } from '../system/secrets/files';
import { cleanText } from '../failures';
import { decodeLog } from '../failures/decode';
import type { Note } from '../fixers/model/compose';
import type { Image } from '../providers/model';
import { TracefixError } from '../system/errors';
import { limits } from '../system/limits';
import type { Redactor } from '../system/redaction';

/** A file, a log or a screenshot that the user adds to the evidence. */
export type Attachment =
  | { readonly kind: 'text'; readonly name: string; readonly text: string }
  | { readonly kind: 'image'; readonly name: string; readonly image: Image };

const signatures: readonly (readonly [Image['mediaType'], RegExp])[] = [
  ['image/png', /^89504e470d0a1a0a/],
  ['image/jpeg', /^ffd8ff/],
  ['image/gif', /^474946383[79]61/],
  ['image/webp', /^52494646.{8}57454250/],
];
const attachmentTokens = 2_500;

/** Tells an image from text by its content. Throws for any other file, for one of secrets, and past a limit. */
export async function makeAttachment(file: string, bytes: Uint8Array): Promise<Attachment> {
  const name = path.win32.basename(file);
  const refuse = (why: string, nextStep: string): TracefixError =>
    new TracefixError('attachment-refused', `${name} cannot be attached: ${why}.`, nextStep);
  const head = Buffer.from(bytes.subarray(0, 12)).toString('hex');
  const mediaType = signatures.find(([, signature]) => signature.test(head))?.[0];
  const limit = mediaType ? limits.imageBytes : limits.pasteBytes;
  if (bytes.length > limit) throw refuse(`it is over the limit of ${limit / 2 ** 20} MiB`, 'Attach a part of it.');
  if (mediaType) return { kind: 'image', name, image: { mediaType, base64: Buffer.from(bytes).toString('base64') } };
  let text = '';
  try {
    for await (const piece of decodeLog(Readable.from([bytes]))) text += piece;
  } catch {
    throw refuse('it is neither text nor an image', 'Attach text, or a PNG, JPEG, GIF or WebP file.');
  }
  if (isSecretFile(name) || isPrivateKey(text)) throw refuse('it holds secrets', 'Describe it in a note instead.');
  return { kind: 'text', name, text: cleanText(text) };
}

/** Attachments as a model gets them. An image cannot be redacted. */
export async function showAttachments(
  attachments: readonly Attachment[] = [],
  redactor: Redactor,
): Promise<{ notes: Note[]; images: Image[] }> {
  const notes = attachments.map(async (attachment) => ({
    text: `The user attached ${JSON.stringify(redactor.redact(attachment.name))}.`,
    ...(attachment.kind === 'text' && {
      data: { file: reduceLog(await redactor.redactFile(attachment.name, attachment.text), attachmentTokens) },
    }),
  }));
  return {
    notes: await Promise.all(notes),
    images: attachments.flatMap((attachment) => (attachment.kind === 'image' ? attachment.image : [])),
  };
}
