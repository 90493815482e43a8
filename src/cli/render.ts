import type { Result } from '../engine/api';
import { headline, type Recording } from '../failures';
import type { Patch } from '../patch';
import { formatReadableDiff } from '../patch/format-diff';
import { searchLink } from '../protocol/search-link';
import { describeUsage } from '../protocol/usage';
import { describeBisectOffer } from '../protocol/what-changed';
import { paintDiff, renderWhatChanged } from './render-changes';
import { renderBehaviour, renderChecksAndOutput, renderHeadline, type Detail } from './render-verdict';
import { plain, type Colors } from './terminal';

const shownValues = 8;

function renderValues({ frames }: Recording, colors: Colors): string[] {
  const frame = frames.at(-1);
  const lines = frame?.variables
    .filter(({ kind }) => kind !== 'definition')
    .slice(0, shownValues)
    .map(({ name, preview }) => `  ${name} = ${preview}`.slice(0, 160));
  if (!frame || !lines?.length) return [];
  return [`${colors.bold(plain(`Values at ${frame.path}:${frame.line}`))}\n${plain(lines.join('\n'))}`];
}

function renderList(title: string, items: readonly string[] | undefined, colors: Colors): string[] {
  return items?.length
    ? [[colors.bold(title), ...items.map((item) => `  - ${plain(item).trim().replaceAll('\n', '\n    ')}`)].join('\n')]
    : [];
}

export function renderDiff(patch: Patch, colors: Colors): string {
  return paintDiff(formatReadableDiff(patch), colors);
}

function renderAdvice({ outcome, diagnosis, usage }: Result, colors: Colors): string[] {
  if (!diagnosis) return [];
  const needsChecking = outcome === 'unverified' || (outcome !== 'refuted' && usage.modelCalls > 0);
  return [
    ...renderList('Check by hand', needsChecking ? diagnosis.manualChecks : [], colors),
    ...(diagnosis.prevention ? [`${colors.bold('Prevention')}\n${plain(diagnosis.prevention)}`] : []),
    ...renderList('Search the web', diagnosis.searches?.map(searchLink), colors),
  ];
}

/** The verdict, the cause and the diff, then the evidence. */
export function renderResult(result: Result, colors: Colors, detail: Detail): string {
  const { outcome, failure, diagnosis, patch, verdict, problem, recording, usage, choices = [] } = result;
  const blocks = [renderHeadline(result, colors), ...renderBehaviour(verdict?.behaviour ?? [], colors)];
  if (failure) blocks.push(`${colors.bold('Failure')}\n${plain(headline(failure))}`);
  if (diagnosis) blocks.push(`${colors.bold('Cause')}\n${plain(diagnosis.rootCause)}`);
  blocks.push(...renderWhatChanged(result, colors));
  if (patch) blocks.push(renderDiff(patch, colors));
  for (const [index, choice] of choices.entries()) {
    blocks.push(`${colors.bold(`Choice ${index + 1}: ${plain(choice.label)}`)}\n${renderDiff(choice.patch, colors)}`);
  }
  if (verdict) blocks.push(...renderChecksAndOutput(verdict, colors, detail));
  if (recording && outcome !== 'verified') blocks.push(...renderValues(recording, colors));
  blocks.push(...renderAdvice(result, colors));
  if (usage.modelCalls > 0) blocks.push(colors.dim(describeUsage(usage)));
  if (patch && diagnosis?.userAction) blocks.push(plain(diagnosis.userAction));
  if (patch && problem) blocks.push(plain(`${problem.message} ${problem.nextStep}`));
  if (result.bisectSeconds) blocks.push(`${describeBisectOffer(result.bisectSeconds)} Pass --bisect.`);
  if (problem?.code === 'no-model') blocks.push('To connect a model: --provider ollama --model qwen2.5-coder:7b');
  return `\n${blocks.join('\n\n')}\n`;
}
