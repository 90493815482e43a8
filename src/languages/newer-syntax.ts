import type { Grammar } from './syntax';

type OlderSpelling = readonly [pattern: RegExp, older: string];

const javascript: readonly OlderSpelling[] = [
  [/(["']) (?:with|assert) ?\{[^{}\n]{0,100}\}/g, '$1'],
  [/\bimport (?:defer(?= \*)|source(?= \w+ from))/g, 'import'],
  [/\baccessor (?=[#\w])/g, ''],
  [/\bas (?:null|void|undefined|true|false)(?= ?[,}])/g, 'as a'],
  // In JSX text and attributes a bare ampersand is read as the start of an entity.
  [/(?<!&)&(?![&=])/g, '|'],
];
const typescript: readonly OlderSpelling[] = [
  ...javascript,
  [/\bexport type \*/g, 'export *'],
  [/([<,] ?)(?:in out|in|out) (?=[A-Z])/g, '$1'],
  [/\bimport\(["'][^"'\n]{0,200}["']\)(?=[.>])/g, 'a'],
  [/\bfor \((?:await )?using /g, 'for (const '],
  [/\babstract override\b/g, 'abstract'],
  [/\bexport default function ?\(/g, 'export default function a('],
  [/^([ \t]*)global \{/gm, '$1namespace a {'],
  // Words that are keywords only in some places, used as names.
  [/\b(?:using|unique|abstract)(?= ?[.=?:;,)])/g, 'a'],
  [/\b(?:string|number|symbol|object|boolean)(?=\??: )/g, 'a'],
];

const rewrites: Partial<Record<Grammar, readonly OlderSpelling[]>> = {
  javascript,
  typescript,
  tsx: typescript,
  python: [
    [/^([ \t]*)lazy (?=import |from )/gm, '$1'],
    [/\b((?:def|class|type) \w+)\[[^\n]{0,300}?=[^\n]{0,300}?\](?=\(|:| =)/g, '$1'],
  ],
  go: [[/\bnew\((?![[*]|map\[|chan |struct|func|interface)/g, 'n(']],
  java: [
    [/^import module /gm, 'import '],
    [/\bcase (?:[\w.]+ _, )+/g, 'case '],
    [/\b(instanceof|case) (?:\w+\.)+(?=\w+\()/g, '$1 '],
  ],
  rust: [[/\bsafe (?=fn |static )/g, '']],
};

const pythonToken = /#.*|("""|''')(?:\\[^]|[^\\])*?(?:\1|$)|(["'])(?:\\[^]|[^\\\n])*?(?:\2|(?=\n)|$)|[()[\]{}\n]/g;

/** Inside brackets Python ignores indentation, but the grammar ends the block at a line that is indented less. */
function indentInsideBrackets(text: string): string {
  let depth = 0;
  return text.replace(pythonToken, (token) => {
    if ('([{'.includes(token)) depth++;
    if (')]}'.includes(token)) depth--;
    return token === '\n' && depth > 0 ? `\n${' '.repeat(80)}` : token;
  });
}

/** The text with the valid syntax that a grammar lacks put in forms that it knows, line for line. For parsing only. */
export function inOlderSyntax(text: string, grammar: Grammar): string {
  const start = grammar === 'python' ? indentInsideBrackets(text) : text;
  return (rewrites[grammar] ?? []).reduce((result, [pattern, older]) => result.replace(pattern, older), start);
}
