import path from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Check, Result, RunReport, Verdict } from '../engine/api';
import {
  afterColon,
  checkTitles,
  describeRunStatus,
  describeExchange,
  describePassed,
  markOf,
  outcomeTitles,
  runTitles,
} from '../protocol/wording';
import { renderMeasurement } from './render-runtime';
import { plain, type Colors } from './terminal';

export interface Detail {
  /** Paths below it are shown without it. */
  readonly root: string;
  /** Also shows what passed. */
  readonly verbose?: boolean;
}

const shownOutputLines = 8;
/** The rows of a wider table are stacked. */
const widestTable = 100;

const outcomeColors = {
  verified: 'green',
  'no-failure': 'green',
  refuted: 'red',
  unverified: 'yellow',
  'no-fix': 'yellow',
} as const;

export function renderHeadline({ outcome, reason }: Pick<Result, 'outcome' | 'reason'>, colors: Colors): string {
  return `${colors[outcomeColors[outcome]](colors.bold(outcomeTitles[outcome]))}: ${plain(afterColon(reason))}`;
}

export function renderBehaviour(changes: NonNullable<Verdict['behaviour']>, colors: Colors): string[] {
  if (changes.length === 0) return [];
  const rows = [{ call: 'Call', before: 'Before', after: 'After' }, ...changes].map(({ call, before, after }) =>
    [call, before, after].map((cell) => plain(cell).replace(/[\n\t]/g, ' ')),
  );
  const widthOf = (column: number): number => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  const lines = rows.map((row) => `  ${row.map((cell, column) => cell.padEnd(widthOf(column))).join('   ')}`.trimEnd());
  if (lines.some((line) => line.length > widestTable)) {
    const stack = ([call, before, after]: readonly string[]): string =>
      `  ${call}\n    ${colors.dim('Before')}  ${before}\n    ${colors.dim('After')}   ${after}`;
    return [rows.slice(1).map(stack).join('\n')];
  }
  return [lines.map((line, index) => (index === 0 ? colors.dim(line) : line)).join('\n')];
}

function renderChecks({ checks, reason }: Verdict, colors: Colors, { verbose }: Detail): string {
  const marks = {
    passed: colors.green('✓'),
    failed: colors.red('✗'),
    doubt: colors.yellow('?'),
    skipped: colors.dim('-'),
    empty: colors.dim('-'),
  };
  const line = (check: Check): string => {
    const isHeadline = check.detail === reason && check.status !== 'skipped' && !verbose;
    return `  ${marks[markOf(check)]} ${checkTitles[check.name]}: ${isHeadline ? 'See the verdict above.' : plain(check.detail)}`;
  };
  const folded = verbose ? [] : checks.filter((check) => markOf(check) === 'passed');
  const lines = checks.filter((check) => !folded.includes(check)).map(line);
  if (folded.length > 0)
    lines.push(`  ${marks.passed} ${describePassed(folded.length)} ${colors.dim('(--verbose shows all)')}`);
  return [colors.bold('Checks'), ...lines].join('\n');
}

function renderRun(title: string, report: RunReport | undefined, colors: Colors, { root }: Detail): string[] {
  if (!report) return [];
  const isRuntimeNoise = (line: string): boolean => /^\s+at (?:.* \()?node:|^Node\.js v\d|^\s*$/.test(line);
  const lines = plain(report.output.slice(-8000))
    .replaceAll(`${pathToFileURL(root).href}/`, '')
    .replaceAll(root + path.sep, '')
    .split('\n')
    .filter((line) => !isRuntimeNoise(line))
    .slice(-shownOutputLines);
  const body = (lines.length > 0 ? lines : ['(no output)']).map((line) => `  ${line}`);
  return [[colors.bold(`${title} (${describeRunStatus(report)})`), ...body].join('\n')];
}

function renderRequest({ before, after }: Verdict, colors: Colors): string[] {
  const [request, first] = before ? describeExchange(before) : [];
  const second = after && describeExchange(after)[1];
  const lines = [request, `Before: ${first}`, ...(second ? [`After:  ${second}`] : [])];
  return request ? [[colors.bold('Request'), ...lines.map((line) => `  ${plain(line ?? '')}`)].join('\n')] : [];
}

/** The checks, and the output that the user has to judge: all of it only on request. */
export function renderChecksAndOutput(verdict: Verdict, colors: Colors, detail: Detail): string[] {
  const { before, after, suiteAfter, measurement, proof } = verdict;
  const { verbose } = detail;
  return [
    ...(measurement ? [renderMeasurement(measurement, colors)] : []),
    ...renderRequest(verdict, colors),
    renderChecks(verdict, colors, detail),
    ...renderRun(runTitles.before, verbose || !after ? before : undefined, colors, detail),
    ...renderRun(
      runTitles.after,
      verbose || (proof !== 'tests' && !suiteAfter && !(proof && after?.exchange)) ? after : undefined,
      colors,
      detail,
    ),
    ...renderRun(runTitles.suiteAfter, suiteAfter, colors, detail),
  ];
}
