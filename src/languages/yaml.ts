import { parse } from 'yaml';

/** In a file of its own, since the bundle gives an `import()` of a CommonJS package none of its names. */
export const parseYaml = (text: string): unknown => parse(text, { merge: true, logLevel: 'error' });
