/** Those that a failure can be in. Not all have a `LanguageSupport`. TypeScript counts as `javascript`. */
export type Language =
  'python' | 'javascript' | 'java' | 'go' | 'rust' | 'c' | 'cpp' | 'csharp' | 'ruby' | 'php' | 'swift' | 'unknown';
