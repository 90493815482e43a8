import { describeError, TracefixError } from '../../system/errors';

export type DoctorTopic = keyof typeof titles;

/** A warning costs a feature; a problem stops Tracefix from doing what it was set to do. Each has a remedy. */
export type DoctorFinding = { readonly name: DoctorTopic; readonly detail: string } & (
  | { readonly status: 'ok'; readonly remedy?: undefined }
  | { readonly status: 'warning' | 'problem'; readonly remedy: string }
);

export const ok = (name: DoctorTopic, detail: string): DoctorFinding => ({ name, status: 'ok', detail });
export const warning = (name: DoctorTopic, detail: string, remedy: string): DoctorFinding => ({
  name,
  status: 'warning',
  detail,
  remedy,
});
export const problem = (name: DoctorTopic, detail: string, remedy: string): DoctorFinding => ({
  name,
  status: 'problem',
  detail,
  remedy,
});

export function problemFrom(name: DoctorTopic, error: unknown): DoctorFinding {
  if (error instanceof TracefixError) return problem(name, error.message, error.nextStep);
  return problem(name, describeError(error), 'Try again; if it persists, report it.');
}

const titles = {
  terminals: 'Terminals',
  python: 'Python',
  node: 'Node',
  copy: 'Project',
  sandbox: 'Sandbox',
  tests: 'Tests',
  debugpy: 'debugpy',
  config: 'Settings',
  provider: 'Model',
  context: 'Context',
  expert: 'Expert',
};

interface Look {
  readonly paint?: (status: DoctorFinding['status'], text: string) => string;
  /** For a reader that does not wrap long lines. */
  readonly columns?: number;
}

const margin = ' '.repeat(20);

/** A finding a line, with its remedy below. `paint` may colour a status. */
export function renderFindings(findings: readonly DoctorFinding[], { paint, columns = Infinity }: Look = {}): string {
  const rows = findings.map(({ name, status, detail, remedy }) => {
    const head = (paint?.(status, status.padEnd(9)) ?? status.padEnd(9)) + titles[name].padEnd(11);
    const room = columns - margin.length;
    const steps = remedy ? wrap(remedy, room - 2).map((line, index) => `${index === 0 ? '→' : ' '} ${line}`) : [];
    return head + [...wrap(detail, room), ...steps].join(`\n${margin}`);
  });
  return `${rows.join('\n')}\n`;
}

/** It breaks only between clauses, so that a command can be copied whole. */
function wrap(text: string, columns: number): string[] {
  const lines: string[] = [];
  for (const clause of text.replace(/[\s\p{Cc}]+/gu, ' ').split(/(?<=[,;.]) /)) {
    const last = lines.at(-1);
    if (last !== undefined && last.length + clause.length < columns) lines[lines.length - 1] = `${last} ${clause}`;
    else lines.push(clause);
  }
  return lines;
}
