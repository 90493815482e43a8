import type { HangReport, ReportedStack } from '../debugger/hangs';
import { describePlace } from '../debugger/hangs/describe';
import { describeAmount, type Profile } from '../system/profile';
import type { Verdict } from '../engine/api';
import { plain, type Colors } from './terminal';

const shown = { rows: 10, comparedRows: 5, stacks: 12, frames: 8, barWidth: 24 };

function renderStack({ name, state, frames, variables = {} }: ReportedStack, root: string, colors: Colors): string {
  const lines = frames
    .filter(({ library }) => !library)
    .slice(-shown.frames)
    .flatMap((frame) => [
      `  ${describePlace(frame, root)} in ${frame.function}`,
      ...(frame.source ? [`    ${frame.source}`] : []),
    ]);
  const values = Object.entries(variables).map(([key, value]) => colors.dim(plain(`      ${key} = ${value}`)));
  return [`${colors.bold(plain(name))} (${state})`, ...lines.map(plain), ...values].join('\n');
}

export function renderHang({ hung, summary, threads, handles }: HangReport, root: string, colors: Colors): string {
  const own = threads.filter(({ frames }) => frames.some(({ library }) => !library));
  const blocks = own.slice(0, shown.stacks).map((stack) => renderStack(stack, root, colors));
  if (own.length > shown.stacks) blocks.push(`--json lists ${own.length - shown.stacks} more.`);
  if (handles.length > 0)
    blocks.push([colors.bold('Open handles'), ...handles.map((each) => plain(`  ${each}`))].join('\n'));
  blocks.push(`${colors.bold(hung ? colors.red('hung') : colors.green('not hung'))}: ${plain(summary)}`);
  return `\n${blocks.join('\n\n')}\n`;
}

/** `largest` fills a bar, so that two charts can share a scale. */
function renderBars({ kind, rows }: Profile, count: number, largest: number, colors: Colors): string[] {
  return rows.slice(0, count).map(({ function: name, path, line, amount }) => {
    const bar = '█'.repeat(Math.max(1, Math.round((amount / largest) * shown.barWidth))).padEnd(shown.barWidth);
    return `  ${describeAmount(kind, amount).padStart(10)} ${colors.cyan(bar)} ${plain(name)} ${colors.dim(plain(`${path}:${line}`))}`;
  });
}

const titleOf = ({ kind, total }: Profile): string =>
  `${describeAmount(kind, total)} of ${kind === 'cpu' ? 'CPU time' : 'growth'}`;

export function renderProfile(profile: Profile, colors: Colors): string {
  const chart = [
    colors.bold(titleOf(profile)),
    ...renderBars(profile, shown.rows, profile.rows[0]?.amount ?? 1, colors),
  ];
  const saved = profile.savedFile ? `\nSaved ${plain(profile.savedFile)}` : '';
  return `\n${profile.rows.length > 0 ? `${chart.join('\n')}\n\n` : ''}${plain(profile.summary)}${saved}\n`;
}

/** The same measurement without and with the patch, on one scale. */
export function renderMeasurement({ before, after }: NonNullable<Verdict['measurement']>, colors: Colors): string {
  const largest = Math.max(1, before.rows[0]?.amount ?? 0, after.rows[0]?.amount ?? 0);
  const chart = (when: string, profile: Profile): string[] => [
    colors.bold(`Measured ${when}: ${titleOf(profile)}`),
    ...renderBars(profile, shown.comparedRows, largest, colors),
  ];
  return [...chart('before', before), ...chart('after', after)].join('\n');
}
