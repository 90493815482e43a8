import type { Failure } from '../../failures/failure';
import { lineChanges } from '../../patch/lines';
import type { Patch } from '../../patch/patch';

const keyword =
  /^(?:and|as|assert|async|await|catch|class|const|def|elif|else|except|export|finally|for|from|function|if|import|let|not|or|raise|return|throw|try|while|with|yield)$/;

/** A text's words and comment marks, in one spelling. */
function termsOf(lines: readonly string[]): string[] {
  const text = lines
    .join('\n')
    .replace(/\belse ?if\b/g, 'elif')
    .replace(/&&/g, ' and ')
    .replace(/\|\|/g, ' or ');
  return (text.match(/[\p{L}\p{N}_$]+|#|\/[/*]|"""|'''/gu) ?? []).filter((word) => word !== 'as');
}

function onlyCorrectsSyntax(before: readonly string[], after: readonly string[]): boolean {
  const [old, fresh] = [termsOf(before), termsOf(after)];
  const isSame = (word: string, index: number): boolean =>
    word === old[index] || (keyword.test(word) && !keyword.test(old[index] ?? ''));
  return old.length === fresh.length && fresh.every(isSame);
}

/**
 * A file that did not parse has no sound tree, so fixing a bracket or keyword would make the code around it look new.
 * Such repairs, in the file that a syntax error names, are counted as part of the original.
 */
export function withSyntaxCorrected(patch: Patch, failures: readonly Failure[]): Patch {
  const broken = failures
    .filter(({ type, message }) => /^(?:Syntax|Indentation|Tab)Error$/.test(type ?? '') && !/JSON|module/.test(message))
    .flatMap(({ location }) => (location ? `/${location.file.replaceAll('\\', '/')}` : []));
  const changes = patch.changes.map((change) => {
    if (change.before === null || change.after === null) return change;
    if (!broken.some((file) => file.endsWith(`/${change.path}`))) return change;
    const [before, after] = [change.before.split('\n'), change.after.split('\n')];
    for (const { start, end, newStart, newEnd } of lineChanges(before, after).toReversed()) {
      const fresh = after.slice(newStart, newEnd);
      if (onlyCorrectsSyntax(before.slice(start, end), fresh)) before.splice(start, end - start, ...fresh);
    }
    return { ...change, before: before.join('\n') };
  });
  return { changes };
}
