import type { Check, Result, Verdict, RunReport } from '../engine/api';
import { headline, type Recording } from '../failures';
import type { Patch } from '../patch';
import { formatReadableDiff } from '../patch/format-diff';
import { searchLink } from '../protocol/search-link';
import { describeUsage } from '../protocol/usage';
import { checkTitles, describeEnding } from '../protocol/wording';
import { renderMeasurement } from './render-runtime';
import { plain, type Colors } from './terminal';

const shownOutputLines = 8;
const shownValues = 8;

function renderValues({ frames }: Recording, colors: Colors): string[] {
  const frame = frames.at(-1);
  const lines = frame?.variables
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
  let inHunk = false;
  const paint = (line: string): string => {
    if (line.startsWith('@@') || line.startsWith('diff ')) inHunk = line.startsWith('@@');
    if (!inHunk) return colors.bold(line);
    if (line.startsWith('@@')) return colors.cyan(line);
    return line.startsWith('+') ? colors.green(line) : line.startsWith('-') ? colors.red(line) : line;
  };
  return plain(formatReadableDiff(patch)).trimEnd().split('\n').map(paint).join('\n');
}

function renderCheck({ name, status, detail }: Check, colors: Colors): string {
  const marks = {
    passed: colors.green('✓'),
    failed: colors.red('✗'),
    doubt: colors.yellow('?'),
    skipped: colors.dim('-'),
  };
  return `  ${marks[status]} ${checkTitles[name]}: ${plain(detail)}`;
}

function renderRun(title: string, report: RunReport, colors: Colors): string {
  const isRuntimeNoise = (line: string): boolean => /^\s+at (?:.* \()?node:|^Node\.js v\d|^\s*$/.test(line);
  const lines = plain(report.output.slice(-8000))
    .split('\n')
    .filter((line) => !isRuntimeNoise(line))
    .slice(-shownOutputLines);
  return [colors.bold(`${title} (${describeEnding(report)})`), ...lines.map((line) => `  ${line}`)].join('\n');
}

function renderVerdict({ before, after, measurement, checks }: Verdict, colors: Colors): string[] {
  return [
    ...(before ? [renderRun('Before', before, colors)] : []),
    ...(after ? [renderRun('After', after, colors)] : []),
    ...(measurement ? [renderMeasurement(measurement, colors)] : []),
    [colors.bold('Checks'), ...checks.map((check) => renderCheck(check, colors))].join('\n'),
  ];
}

function renderAdvice({ outcome, diagnosis, usage }: Result, colors: Colors): string[] {
  if (!diagnosis) return [];
  const needsChecking = outcome === 'unverified' || (outcome !== 'refuted' && usage.modelCalls > 0);
  return [
    ...renderList('Check by hand', needsChecking ? diagnosis.manualChecks : [], colors),
    ...(diagnosis.prevention ? [`${colors.bold('Prevention')}\n${plain(diagnosis.prevention)}`] : []),
    ...renderList('Worth a search', diagnosis.searches?.map(searchLink), colors),
  ];
}

const outcomeColors = {
  verified: 'green',
  'no-failure': 'green',
  refuted: 'red',
  unverified: 'yellow',
  'no-fix': 'yellow',
} as const;

export function renderResult(result: Result, colors: Colors): string {
  const { outcome, reason, failure, diagnosis, patch, verdict, problem, recording, usage, choices = [] } = result;
  const blocks: string[] = [];
  if (failure) blocks.push(`${colors.bold('Failure')}\n${plain(headline(failure))}`);
  if (recording && outcome !== 'verified') blocks.push(...renderValues(recording, colors));
  if (diagnosis) blocks.push(`${colors.bold('Cause')}\n${plain(diagnosis.rootCause)}`);
  if (patch) blocks.push(renderDiff(patch, colors));
  for (const [index, choice] of choices.entries()) {
    blocks.push(`${colors.bold(`Choice ${index + 1}: ${plain(choice.label)}`)}\n${renderDiff(choice.patch, colors)}`);
  }
  if (verdict) blocks.push(...renderVerdict(verdict, colors));
  blocks.push(...renderAdvice(result, colors));
  if (usage.modelCalls > 0) blocks.push(colors.dim(describeUsage(usage)));
  blocks.push(`${colors[outcomeColors[outcome]](colors.bold(outcome))}: ${plain(reason)}`);
  if (patch && diagnosis?.userAction) blocks.push(plain(diagnosis.userAction));
  if (patch && problem) blocks.push(plain(`${problem.message} ${problem.nextStep}`));
  if (problem?.code === 'no-model') blocks.push('For example: --provider ollama --model qwen2.5-coder:7b');
  return `\n${blocks.join('\n\n')}\n`;
}
