import { clipTokens } from '../../fixers/model/budget';
import type { Note } from '../../fixers/model/compose';
import { describeIntroduction, describePackageChange } from '../../protocol/what-changed';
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
