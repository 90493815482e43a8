import type { Image } from '../providers/model';

/** A file, a log or a screenshot that the user adds to the evidence. */
export type Attachment =
  | { readonly kind: 'text'; readonly name: string; readonly text: string }
  | { readonly kind: 'image'; readonly name: string; readonly image: Image };
