import { headline } from '../../failures';
import { describeStep } from '../../fixers/investigator/timeline';
import { searchLink } from '../../protocol/search-link';
import { describeUsage } from '../../protocol/usage';
import { describeWhatChanged } from '../../protocol/what-changed';
import { afterColon, checkTitles, describeOutcome, markOf, markWords } from '../../protocol/wording';
import { fence } from '../../system/markdown';
import { describeCommand } from '../../system/recipe';
import type { SavedInvestigation } from './record';

/** A program's words, as text on one line. */
function literal(text: string): string {
  return text.replace(/\s+/g, ' ').replace(/[\\`*_[\]<>#|!&]/g, '\\$&');
}

/** A model's Markdown, with no image or HTML that a viewer would fetch. */
function inert(markdown: string): string {
  return markdown.replace(/!(?=\[)/g, '!\u200b').replace(/<(?=[a-z!/?])/gi, '<\u200b');
}

const bullets = (items: readonly string[]): string => items.map((item) => `- ${item}`).join('\n');

function behaviourTable({ behaviour = [] }: SavedInvestigation): string[] {
  const rows = behaviour.map(({ call, before, after }) => `| ${[call, before, after].map(literal).join(' | ')} |`);
  return rows.length > 0 ? [['| Call | Before | After |', '| --- | --- | --- |', ...rows].join('\n')] : [];
}

function whatChanged(record: SavedInvestigation): string {
  const hunks = record.introducedBy ? [fence(record.introducedBy.diff.trimEnd(), 'diff')] : [];
  return [...describeWhatChanged(record).map(literal), ...hunks].join('\n\n');
}

export function exportMarkdown(record: SavedInvestigation): string {
  const { failure, diagnosis, diff, checks, output, steps, conversation, usage } = record;
  const searches = diagnosis?.searches?.map((query) => `[${literal(query)}](<${searchLink(query)}>)`);
  const sections: Record<string, string | null | undefined> = {
    Failure: [record.recipe && `Command: ${literal(describeCommand(record.recipe.command))}`, fence(failure.text)]
      .filter(Boolean)
      .join('\n\n'),
    Cause: diagnosis && inert([diagnosis.rootCause, diagnosis.userAction].filter(Boolean).join('\n\n')),
    'What changed': whatChanged(record),
    Change: diff && fence(diff.trimEnd(), 'diff'),
    Checks: bullets(
      checks.map((check) => `${checkTitles[check.name]} (${markWords[markOf(check)]}): ${literal(check.detail)}`),
    ),
    'Output before': output.before && fence(output.before.trimEnd()),
    'Output after': output.after && fence(output.after.trimEnd()),
    'Check by hand': bullets(diagnosis?.manualChecks.map(inert) ?? []),
    Prevention: diagnosis?.prevention && inert(diagnosis.prevention),
    Searches: bullets(searches ?? []),
    Timeline: steps.map((step) => fence(describeStep(step))).join('\n\n'),
    Questions: conversation.map(({ question, answer }) => `**${literal(question)}**\n\n${inert(answer)}`).join('\n\n'),
  };
  const blocks = [
    `# ${literal(headline(failure))}`,
    `**${describeOutcome(record).replace(/^./, (first) => first.toUpperCase())}**: ${literal(afterColon(record.reason))}`,
    ...behaviourTable(record),
    `Saved ${record.updatedAt}. ${describeUsage(usage)}.`,
    ...Object.entries(sections).flatMap(([title, body]) => (body ? `## ${title}\n\n${body}` : [])),
  ];
  return `${blocks.join('\n\n')}\n`;
}
