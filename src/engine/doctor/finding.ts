import { describeError, TracefixError } from '../../system/errors';

export type Subject =
  'terminals' | 'python' | 'node' | 'copy' | 'tests' | 'debugpy' | 'config' | 'provider' | 'context' | 'expert';

/** A warning costs a feature; a problem stops Tracefix from doing what it was set to do. Each has a remedy. */
export type Finding = { readonly name: Subject; readonly detail: string } & (
  | { readonly status: 'ok'; readonly remedy?: undefined }
  | { readonly status: 'warning' | 'problem'; readonly remedy: string }
);

export const ok = (name: Subject, detail: string): Finding => ({ name, status: 'ok', detail });
export const warning = (name: Subject, detail: string, remedy: string): Finding => ({
  name,
  status: 'warning',
  detail,
  remedy,
});
export const problem = (name: Subject, detail: string, remedy: string): Finding => ({
  name,
  status: 'problem',
  detail,
  remedy,
});

export function problemFrom(name: Subject, error: unknown): Finding {
  if (error instanceof TracefixError) return problem(name, error.message, error.nextStep);
  return problem(name, describeError(error), 'Try again; if it persists, report it.');
}

const titles: Record<Subject, string> = {
  terminals: 'Terminals',
  python: 'Python',
  node: 'Node',
  copy: 'Project',
  tests: 'Tests',
  debugpy: 'debugpy',
  config: 'Settings',
  provider: 'Model',
  context: 'Context',
  expert: 'Expert',
};

/** A finding a line, with its remedy below. `paint` may colour a status. */
export function renderFindings(
  findings: readonly Finding[],
  paint: (status: Finding['status'], text: string) => string = (_status, text) => text,
): string {
  const oneLine = (text: string): string => text.replace(/[\s\p{Cc}]+/gu, ' ');
  const lines = findings.flatMap(({ name, status, detail, remedy }) => [
    `${paint(status, status.padEnd(9))}${titles[name].padEnd(11)}${oneLine(detail)}`,
    ...(remedy ? [`${' '.repeat(20)}→ ${oneLine(remedy)}`] : []),
  ]);
  return `${lines.join('\n')}\n`;
}
