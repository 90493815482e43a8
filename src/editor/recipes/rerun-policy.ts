import type { Failure } from '../../failures/failure';

/** Commands that show a failure which happened somewhere else. */
const viewers =
  /^(?:sudo\s+|npx\s+)?(?:cat|bat|tail|head|less|more|type|Get-Content|grep|rg|git|gh|curl|journalctl|kubectl|ssh|docker|podman|docker-compose|tracefix)(?:\s|$)/;

/** Why running this command on a copy would be wrong or prove nothing, as a sentence for the verdict. */
export function whyNotRerun(
  command: string,
  failure: Failure,
  state: 'running' | 'interrupted' | 'ended',
): string | undefined {
  // `cat input | python app.py` and `git pull && npm test` do run the project.
  if (viewers.test(command) && !/(?:\||&&|;)\s*(?!\s|tail\b|head\b|grep\b|less\b|more\b)/.test(command)) {
    return 'That command shows output from elsewhere, so running it on a copy would not try the patch.';
  }
  // A test runner that keeps going is in watch mode, and the verifier runs those once.
  if (state === 'ended' || failure.test !== undefined) return undefined;
  return state === 'running'
    ? 'The program is still running, and Tracefix never starts a second copy of a server, so the patch was not run.'
    : 'The program ran until it was stopped, as a server does, so running it again would not show this failure.';
}

/** A Python debug terminal starts the program through a launcher, whose port is gone once the session ends. */
export function withoutDebugLauncher(line: string): string {
  return line.replace(
    / (?:'[^']{0,400}debugpy[^']{0,100}launcher'|(?:\\ |\S){0,400}debugpy\S{0,100}launcher) '?[\w.:]{1,60}'? '?--'?(?= )/,
    '',
  );
}
