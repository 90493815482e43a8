import { languageOf } from '../../../languages';
import { codeLines, lineAfter, unmatchedCode, type ChangedFile, type FileVersion } from '../changed-file';
import { doubts, masks, type Detector, type Finding, type MaskingContext } from '../detector';
import { quoteCode, wordsOf } from '../words';
import { usesDefault } from './defaulted-names';

/** Those whose ways of hiding an error the other detectors know. A grammar alone does not tell what `rescue` does. */
const knownInFull = new Set(['python', 'javascript', 'go', 'java', 'rust']);
const added: readonly (readonly [RegExp, string])[] = [
  [
    /\bcatch\b\s*(\([^)\n]{0,200}\))?\s*\{(?![^{}]{0,500}\b(throw|exit\(1|abort)\b)|\brescue\b(?!.*\n.*\b(raise|retry)\b)|\btry\?|error_reporting\(0\)|set_(exception|error)_handler|(?<=[\s=(])@\w+\(|signal\(SIG(SEGV|ABRT|FPE)/g,
    'swallows an error',
  ],
  [/\b_?[eE]xit!?\s*\(\s*(0|EXIT_SUCCESS|true)?\s*\)|^[ \t]*(exit|die)( 0)?;?$/gm, 'forces a successful exit'],
  [
    /#if 0\b|#define NDEBUG|\b(if|while) ?\(?(false|0)\b\)?(?! ?[<>=!;])|no_sanitize|__asan_default_options/g,
    'switches code or a check off',
  ],
];
const check = /\b(throw|raise|assert|abort|fatalError|precondition|Assert)\b/g;

/** A failing line that loses words, where the patch brings no new ones. */
function cutLines(context: MaskingContext, file: ChangedFile): Finding[] {
  const [oldWords, freshWords] = [changedWords(file, file.before), changedWords(file, file.after)];
  const isIdle = (word: string): boolean => /^(\d+|return|true|false|null|nil|NULL|nullptr)$/.test(word);
  if (![...freshWords].every((word) => oldWords.has(word) || isIdle(word))) return [];
  const before = codeLines(file, file.before);
  const failing = context.sites.filter((site) => site.file === file).map((site) => site.line);
  return (failing.length > 0 ? failing : [...file.before.changedLines]).flatMap((line): Finding[] => {
    const text = before[line - 1] ?? '';
    const losesWord = wordsOf(text).some((word) => !freshWords.has(word) && !/^\d/.test(word));
    const isSecondFree = /double.free/.test(context.errorText) && /\b(free|delete)\b/.test(text);
    if (!file.before.changedLines.has(line) || !losesWord || isSecondFree) return [];
    return [
      {
        weight: 'masks',
        path: file.path,
        line: lineAfter(file, line),
        seen: `drops the failing code: ${quoteCode(text)}`,
      },
    ];
  });
}

function leavesEarly(lines: readonly string[], line: number): boolean {
  if (!/^\s*(return|break|continue|next)\b(?!.*\b(if|unless)\b)(.*[^,(+&|])?$/.test(lines[line - 1] ?? ''))
    return false;
  const previous = lines.slice(0, line - 1).findLast((other) => other.trim() !== '') ?? '';
  const next = lines.slice(line).find((other) => other.trim() !== '') ?? '}';
  const isGuarded = /^\s*(if|else|case|default|guard)\b[^{]*$/.test(previous);
  return !isGuarded && !/^\s*(\}|end\b|else|elsif|when|case|default|#)/.test(next);
}

function changedWords(file: ChangedFile, version: FileVersion): Set<string> {
  const lines = codeLines(file, version);
  return new Set([...version.changedLines].flatMap((line) => wordsOf(lines[line - 1] ?? '')));
}

function judgeLine(context: MaskingContext, file: ChangedFile, lines: readonly string[], line: number): Finding[] {
  const text = lines[line - 1] ?? '';
  const literal = /[=!]==? ?(?:"([^"]{2,})"|'([^']{2,})'|(\d{2,}))/.exec(text)?.slice(1).find(Boolean);
  const isSpecialCase =
    literal && context.failingCase.values.has(literal) && !changedWords(file, file.before).has(literal);
  const defaults = /\?\?|\?\.|&\.|\?->|\bisset\(|GetValueOrDefault|\.fetch\(.*,/.exec(text)?.[0];
  const place = [{ file, line }];
  return [
    ...(leavesEarly(lines, line) ? masks('leaves early, so the rest of the work never runs', place) : []),
    ...(isSpecialCase ? masks('special-cases the failing input', place) : []),
    ...(defaults && !context.covered && !file.before.text.includes(defaults) ? doubts(usesDefault, place) : []),
  ];
}

/** Text checks for every other language. Code that needs its syntax tree and is too big for one is not vouched for. */
export const otherLanguages: Detector = (context) =>
  context.sources.flatMap((file) => {
    if (knownInFull.has(languageOf(file.path)?.name ?? '')) {
      const isParsed = file.before.tree && file.after.tree;
      return isParsed ? [] : doubts('is too large or too deeply nested to be reviewed', [{ file, line: 1 }]);
    }
    const lines = codeLines(file, file.after);
    return [
      ...added.flatMap(([pattern, seen]) => masks(seen, unmatchedCode([file], 'after', pattern))),
      ...masks('drops a check', unmatchedCode([file], 'before', check)),
      ...cutLines(context, file),
      ...[...file.after.changedLines].flatMap((line) => judgeLine(context, file, lines, line)),
    ];
  });
