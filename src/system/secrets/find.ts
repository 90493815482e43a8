import { findAssignedSecrets } from './assignments';
import { findSecretArguments } from './calls';
import { findLiteralSecrets } from './literals';
import { findShapedSecrets, type Span } from './shapes';

/** The secrets that a text gives away by itself: by their form, their name, or what holds them. They may overlap. */
export function findSecrets(text: string): Span[] {
  return [
    ...findShapedSecrets(text),
    ...findAssignedSecrets(text),
    ...findLiteralSecrets(text),
    ...findSecretArguments(text),
  ];
}
