import { findAssignedSecrets } from './assignments';
import { findSecretArguments } from './calls';
import { findContainedSecrets } from './containers';
import { findShapedSecrets } from './shapes';
import type { TextRange } from './ranges';

/** The secrets that a text gives away by itself: by their form, their name, or what holds them. They may overlap. */
export function findSecrets(text: string): TextRange[] {
  return [
    ...findShapedSecrets(text),
    ...findAssignedSecrets(text),
    ...findContainedSecrets(text),
    ...findSecretArguments(text),
  ];
}
