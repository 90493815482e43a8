import { languageOf } from '../../languages';
import { makeFailure, type Failure } from '../../failures';
import { describeAmount, type Profile } from '../../system/profile';

/** A measurement as a failure to investigate. Pass the profile as `Goal.profile` too, so that a patch must improve it. */
export function failureFromProfile({ kind, rows, summary }: Profile): Failure {
  const shown = rows.slice(0, 8);
  const table = shown.map((row) => `  ${describeAmount(kind, row.amount)}  ${row.function} (${row.path}:${row.line})`);
  const aim = kind === 'cpu' ? 'Make it faster' : 'Stop the growth';
  const [largest] = shown;
  return makeFailure({
    language: languageOf(largest?.path ?? '')?.name ?? 'unknown',
    type: kind === 'cpu' ? 'SlowCode' : 'MemoryGrowth',
    message: summary,
    frames: shown
      .slice(0, 3)
      .reverse()
      .map((row) => ({ file: row.path, line: row.line, function: row.function, library: false })),
    text: [summary, ...table, `Nothing is raised. ${aim}, and keep what the program prints the same.`].join('\n'),
  });
}
