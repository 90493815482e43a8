// The package's default entry cannot be bundled.
import { parse, printParseErrorCode, type ParseError } from 'jsonc-parser/lib/esm/main.js';

/** Like `JSON.parse`, but it allows comments and trailing commas. */
export function parseJsonWithComments(text: string): unknown {
  const errors: ParseError[] = [];
  const value: unknown = parse(text.replace(/^\uFEFF/, ' '), errors, { allowTrailingComma: true });
  const [first] = errors;
  if (first) throw new SyntaxError(`${printParseErrorCode(first.error)} in JSON at position ${first.offset}`);
  return value;
}

/** As much of the value as can be made out, whatever errors the text has. */
export function salvageJson(text: string): unknown {
  return parse(text);
}
