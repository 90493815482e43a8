import type { Suspects } from '../../context';
import { clipTokens } from '../../fixers/model/budget';
import type { Note } from '../../fixers/model/compose';
import { describeIntroduction, describePackageChange } from '../../protocol/what-changed';
import { piecesOf } from '../../verify/checks/patch-pieces';
import type { ChangeFindings } from '../repair';

/** What the history showed, for a model. A commit's subject is someone's text, so it goes as data. */
export function changeNotes({ told: { introducedBy, packageChanges = [] } }: ChangeFindings): Note[] {
  const introduction = introducedBy && {
    text: 'The command was run on earlier versions. It passed before the hunks below were made, and fails since. Restore what they broke, and keep what they were meant to do. The code may have changed again since.',
    data: { change: `${describeIntroduction(introducedBy)}\n${clipTokens(introducedBy.diff, 1500)}` },
  };
  const upgrades = packageChanges.map((change) => ({
    text: 'A package in the trace has changed its version. If that is the cause, make the code fit the installed one.',
    data: { versions: describePackageChange(change), deprecation: clipTokens(change.deprecation ?? '', 400) },
  }));
  return introduction ? [introduction, ...upgrades] : upgrades;
}

/** The lines that the hunks hold today are the only recent ones worth a model's look. */
export function withBreakingLines(suspects: Suspects, { undo }: ChangeFindings): Suspects {
  const changes = new Map<string, Map<number, number>>();
  for (const { change, from, to } of undo ? piecesOf(undo.patch) : []) {
    const lines = changes.get(change.path) ?? new Map<number, number>();
    for (let line = from === to ? Math.max(from, 1) : from + 1; line <= Math.max(to, from + 1); line++)
      lines.set(line, 1);
    if (change.before !== null) changes.set(change.path, lines);
  }
  return changes.size > 0 ? { ...suspects, changes } : suspects;
}
