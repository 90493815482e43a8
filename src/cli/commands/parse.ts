import { failureJson, redactorFor } from '../../engine/api/report';
import { headline, scanStream, type Failure } from '../../failures';
import { limits } from '../../system/limits';
import { redactDeeply } from '../../system/redact-deeply';
import { readInput } from '../input';
import { currentRoot } from '../job';
import { printJson, printLine, printNotice } from '../terminal';

export async function parse(file: string | undefined, json: boolean, signal: AbortSignal): Promise<void> {
  const { failures, notes } = await scanStream(readInput(file ?? '-', 'log', limits.logFileBytes), signal);
  for (const note of notes) printNotice(note);
  if (!json) return printLine(failures.map(failureText).join('\n') || 'No failure found.');
  printJson(redactDeeply({ failures: failures.map(failureJson), notes }, await redactorFor({ root: currentRoot() })));
}

function failureText(failure: Failure): string {
  const { count, test, location, causes } = failure;
  return [
    `${headline(failure)}${count > 1 ? ` (${count} times)` : ''}`,
    ...(test ? [`  in ${test}`] : []),
    ...(location ? [`  at ${location.file}:${location.line}`] : []),
    ...causes.map((cause) => `  caused by ${headline({ ...failure, ...cause })}`),
  ].join('\n');
}
