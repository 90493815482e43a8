import { fence } from '../system/markdown';
import { estimateTokens } from '../system/tokens';
import type { Evidence } from './evidence';

/** The most that the list of omissions adds to the rendered text. */
export const longestOmissionTokens = 100;

// Titles and notes hold file names, which may hold line breaks.
const oneLine = (text: string): string => text.replace(/[\r\n\u2028\u2029]+/g, ' ');

/** A further part of the same file is not named again, which leaves room for more code. */
function headingOf(title: string, previous = ''): string {
  const [, file, lines] = /^(.+, )(lines? [\d-]+)$/.exec(title) ?? [];
  return file && previous.startsWith(`${file}line`) ? `### ${lines}` : `## ${oneLine(title)}`;
}

/** The text for a prompt, as Markdown. */
export function renderEvidence({ sections, notes, omitted }: Evidence): string {
  const blocks = sections.map(({ title, why, text }, index) => {
    const previous = sections[index - 1];
    const reason = why && why !== previous?.why ? ` (${oneLine(why)})` : '';
    return `${headingOf(title, previous?.title)}${reason}\n${fence(text)}`;
  });
  if (notes.length > 0) blocks.push(['## Notes', ...notes.map((note) => `- ${oneLine(note)}`)].join('\n'));
  if (omitted.length > 0) blocks.push(describeOmissions(omitted));
  return blocks.join('\n\n');
}

function describeOmissions(titles: readonly string[]): string {
  const lines = ['## Left out for lack of room'];
  for (const [index, title] of titles.entries()) {
    const line = `- ${oneLine(title)}`;
    if (estimateTokens([...lines, line].join('\n')) > longestOmissionTokens - 10) {
      lines.push(`- ${titles.length - index} more`);
      break;
    }
    lines.push(line);
  }
  return lines.join('\n');
}
