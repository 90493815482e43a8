import { misspeltImport } from '../misspelt-import';
import { placed, type ProjectRule } from '../rule';

export const importRules: readonly ProjectRule[] = [placed(misspeltImport)];

/** Tried after every other rule. */
export const lastRules: readonly ProjectRule[] = [];
