import { TracefixError } from '../system/errors';
import { distinctBy } from '../system/lists';
import { applyTextEdits, textEdits, withEndingsOf, withLineFeeds, type TextEdit } from './lines';
import { findMatches, type TextMatch } from './match';
import { fitReplacement } from './replacement';

export interface SearchReplace {
  readonly search: string;
  readonly replace: string;
}

/** A line is quoted whole or not at all: redaction would not know part of a secret. */
function quote(line: string): string {
  return line.length > 300 ? 'a long line' : `\`${line.trim()}\``;
}

function refusal(path: string, text: string, search: string, matches: readonly TextMatch[]): TracefixError {
  const lines = search.split('\n').filter((line) => line.trim() !== '');
  const subject = `The search text that starts with ${quote(lines[0] ?? '')}`;
  if (matches.length > 1) {
    const places = matches.map(({ start }) => text.slice(0, start).split('\n').length).join(', ');
    const message = `${subject} matches more than one place in ${path} (lines ${places}).`;
    return new TracefixError('patch-ambiguous', message, 'Include more of the lines around it, so that it is unique.');
  }
  const stray = lines.slice(0, 50).find((line) => findMatches(text, line).length === 0);
  const detail = stray === undefined ? 'its lines do not follow each other there' : `no line reads ${quote(stray)}`;
  const nextStep = 'Copy the search text exactly from the file, without line numbers, and leave no line out.';
  return new TracefixError('patch-no-match', `${subject} is not in ${path}: ${detail}.`, nextStep);
}

function collide(first: TextEdit, second: TextEdit): boolean {
  return first.start <= second.end && second.start <= first.end;
}

/**
 * Applies replacements that were written against `original`, in any order, or against each other's results.
 * Each round applies those that match in one place; the others wait for the next.
 */
export function searchAndReplace(path: string, original: string, replacements: readonly SearchReplace[]): string {
  let text = withLineFeeds(original);
  const distinct = distinctBy(replacements, (each) => JSON.stringify([each.search, each.replace]));
  let waiting = distinct.map((each) => ({
    search: withLineFeeds(each.search),
    replace: withLineFeeds(each.replace),
  }));
  while (waiting.length > 0) {
    const accepted: TextEdit[] = [];
    const postponed: SearchReplace[] = [];
    for (const [index, { search, replace }] of waiting.entries()) {
      const matches = findMatches(text, search);
      const [match] = matches;
      // Only an earlier edit can have been meant to remove a twin.
      if (matches.length > 1 && index === 0) throw refusal(path, text, search, matches);
      const whole = match && matches.length === 1 ? fitReplacement(text, match, search, replace) : undefined;
      // Two edits may quote the same lines as context, so only what they change can collide.
      const edits =
        whole &&
        textEdits(text.slice(whole.start, whole.end), whole.text).map((edit) => ({
          ...edit,
          start: edit.start + whole.start,
          end: edit.end + whole.start,
        }));
      if (edits?.every((edit) => !accepted.some((other) => collide(edit, other)))) accepted.push(...edits);
      else postponed.push({ search, replace });
    }
    const [stuck] = postponed;
    if (stuck && postponed.length === waiting.length) {
      throw refusal(path, text, stuck.search, findMatches(text, stuck.search));
    }
    accepted.sort((a, b) => a.start - b.start);
    text = applyTextEdits(text, accepted);
    waiting = postponed;
  }
  return withEndingsOf(original, text);
}
