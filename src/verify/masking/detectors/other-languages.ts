import { grammarFor } from '../../../system/syntax';
import { lineAfter, unmatchedText, type ChangedFile } from '../changed-file';
import { withoutComments } from '../../../system/comments';
import { findingOnLine, type Detector, type Finding, type MaskingContext } from '../context';
import { quote, wordsOf } from '../words';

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

function judge(context: MaskingContext, file: ChangedFile): Finding[] {
  const plain = (text: string): string => withoutComments(file.path, text);
  const [before, after] = [plain(file.before.text).split('\n'), plain(file.after.text).split('\n')];
  const freshLines = [...file.after.changedLines].map((line) => ({ line, text: after[line - 1] ?? '' }));
  const findings = added.flatMap(([pattern, seen]) =>
    unmatchedText(file, 'after', pattern, plain).map(({ line }) => findingOnLine('masks', file, line, seen)),
  );
  for (const { line } of unmatchedText(file, 'before', check, plain))
    findings.push(findingOnLine('masks', file, lineAfter(file, line), 'drops a check'));

  const freshWords = new Set(freshLines.flatMap(({ text }) => wordsOf(text)));
  const oldWords = new Set([...file.before.changedLines].flatMap((line) => wordsOf(before[line - 1] ?? '')));
  const bringsNothing = [...freshWords].every(
    (word) => oldWords.has(word) || /^(\d+|return|true|false|null|nil|NULL|nullptr)$/.test(word),
  );
  const failing = context.sites.filter((site) => site.file === file).map((site) => site.line);
  for (const line of failing.length > 0 ? failing : file.before.changedLines) {
    const text = before[line - 1] ?? '';
    const isCut =
      file.before.changedLines.has(line) && wordsOf(text).some((word) => !freshWords.has(word) && !/^\d/.test(word));
    const isSecondFree = /double.free/.test(context.errorText) && /\b(free|delete)\b/.test(text);
    if (isCut && bringsNothing && !isSecondFree)
      findings.push({
        weight: 'masks',
        path: file.path,
        line: lineAfter(file, line),
        seen: `drops the failing code: ${quote(text)}`,
      });
  }

  for (const { line, text } of freshLines) {
    const previous = after.slice(0, line - 1).findLast((other) => other.trim() !== '') ?? '';
    const next = after.slice(line).find((other) => other.trim() !== '') ?? '}';
    const isBareJump =
      /^\s*(return|break|continue|next)\b(?!.*\b(if|unless)\b)(.*[^,(+&|])?$/.test(text) &&
      !/^\s*(if|else|case|default|guard)\b[^{]*$/.test(previous);
    if (isBareJump && !/^\s*(\}|end\b|else|elsif|when|case|default|#)/.test(next))
      findings.push(findingOnLine('masks', file, line, 'leaves early, so the rest of the work never runs'));
    const literal = /[=!]==? ?(?:"([^"]{2,})"|'([^']{2,})'|(\d{2,}))/.exec(text)?.slice(1).find(Boolean);
    if (literal && context.failingCase.values.has(literal) && !oldWords.has(literal))
      findings.push(findingOnLine('masks', file, line, 'singles out the failing case'));
    const defaults = /\?\?|\?\.|&\.|\?->|\bisset\(|GetValueOrDefault|\.fetch\(.*,/.exec(text)?.[0];
    if (defaults && !context.covered && !file.before.text.includes(defaults))
      findings.push(findingOnLine('doubt', file, line, 'defaults what is missing, and no assertion checks the result'));
  }
  return findings;
}

/** Text checks for code that has no syntax tree. Code that should have one and is too big for it is not vouched for. */
export const otherLanguages: Detector = (context) =>
  context.sources
    .filter((file) => !file.before.tree || !file.after.tree)
    .flatMap((file) =>
      grammarFor(file.path)
        ? [findingOnLine('doubt', file, 1, 'is too large or too deeply nested to be judged')]
        : judge(context, file),
    );
