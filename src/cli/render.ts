import type { EngineEvent, Result, Stage } from '../engine/events';
import { headline } from '../failures';
import { formatReadableDiff, type Patch } from '../patch';
import { checkTitles } from '../protocol/wording';
import type { Check, RunReport } from '../verify/verdict';
import { colorsFor, plain, type Colors } from './terminal';

const stageLines: Record<Stage, string> = {
  context: 'Reading the code',
  analyze: 'Asking the model for the cause',
  propose: 'Asking the model for a fix',
  verify: 'Verifying the patch',
};
const shownOutputLines = 8;

/** Writes one line to standard error for each step worth telling. */
export function printProgress(event: EngineEvent): void {
  const line = progressLine(event);
  if (line) process.stderr.write(`${colorsFor(process.stderr).dim(`tracefix: ${plain(line)}`)}\n`);
}

function progressLine(event: EngineEvent): string | undefined {
  if (event.kind === 'stage') return stageLines[event.stage];
  if (event.kind === 'progress') return event.message;
  if (event.kind === 'evidence') return event.evidence.notes.join(' ');
  if (event.kind === 'judged' && event.verdict.outcome === 'refuted') return `Refuted. ${event.verdict.reason}`;
  return undefined;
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
  const ending = report.timedOut ? 'timed out' : `exit status ${report.exitCode ?? 'none'}`;
  const isRuntimeNoise = (line: string): boolean => /^\s+at (?:.* \()?node:|^Node\.js v\d|^\s*$/.test(line);
  const lines = plain(report.output.slice(-8000))
    .split('\n')
    .filter((line) => !isRuntimeNoise(line))
    .slice(-shownOutputLines);
  return [colors.bold(`${title} (${ending})`), ...lines.map((line) => `  ${line}`)].join('\n');
}

export function renderResult(result: Result, colors: Colors): string {
  const { outcome, reason, failure, diagnosis, patch, verdict, problem } = result;
  const blocks: string[] = [];
  if (failure) blocks.push(`${colors.bold('Failure')}\n${plain(headline(failure))}`);
  if (diagnosis) blocks.push(`${colors.bold('Cause')}\n${plain(diagnosis.rootCause)}`);
  if (patch) blocks.push(renderDiff(patch, colors));
  if (verdict?.before) blocks.push(renderRun('Before', verdict.before, colors));
  if (verdict?.after) blocks.push(renderRun('After', verdict.after, colors));
  if (verdict)
    blocks.push([colors.bold('Checks'), ...verdict.checks.map((check) => renderCheck(check, colors))].join('\n'));
  if (outcome === 'unverified' && diagnosis?.manualChecks.length) {
    blocks.push(
      [colors.bold('Check by hand'), ...diagnosis.manualChecks.map((step) => `  - ${plain(step)}`)].join('\n'),
    );
  }
  const paint =
    outcome === 'verified' || outcome === 'no-failure'
      ? colors.green
      : outcome === 'refuted'
        ? colors.red
        : colors.yellow;
  blocks.push(`${paint(colors.bold(outcome))}: ${plain(reason)}`);
  if (patch && diagnosis?.userAction) blocks.push(plain(diagnosis.userAction));
  if (patch && problem) blocks.push(plain(`${problem.message} ${problem.nextStep}`));
  if (problem?.code === 'no-model') blocks.push('For example: --provider ollama --model qwen2.5-coder:7b');
  return `\n${blocks.join('\n\n')}\n`;
}
