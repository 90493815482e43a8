/** Those that a failure can be in. Not all have a `LanguageSupport`. TypeScript counts as `javascript`. */
// prettier-ignore
export const languageNames = [
  'python', 'javascript', 'java', 'go', 'rust', 'c', 'cpp', 'csharp', 'ruby', 'php', 'swift', 'unknown',
] as const;
export type Language = (typeof languageNames)[number];
