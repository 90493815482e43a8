import { cleanText, type Failure } from '../../failures';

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
    ? 'The program is still running, and Tracefix knows of no request that shows this failure, so the patch was not run. Set a command, with a request if it is a server.'
    : 'The program ran until it was stopped, as a server does, so running it again would not show this failure.';
}

/** Far longer than a program takes to end once it has crashed. */
const outlivedMs = 3000;

interface TerminalEnding {
  /** Undefined when the terminal gave none. */
  readonly exitCode: number | undefined;
  readonly shell: string | undefined;
  /** The end of the output. */
  readonly tail: string;
  /** How long the command went on after its last failure. Undefined if it printed none. */
  readonly sinceFailureMs: number | undefined;
}

/** Whether the user stopped a command. A server may catch Ctrl+C and end well, and PowerShell reports only 0 or 1. */
export function wasStopped({ exitCode, shell, tail, sinceFailureMs = 0 }: TerminalEnding): boolean {
  if (exitCode === undefined || exitCode === 130) return true;
  if (/^\^C|^KeyboardInterrupt\b|Terminate batch job/m.test(cleanText(tail.slice(-1000)))) return true;
  return /(?:pwsh|powershell)(?:\.exe)?$/i.test(shell ?? '') && sinceFailureMs >= outlivedMs;
}

/** A Python debug terminal starts the program through a launcher, whose port is gone once the session ends. */
export function withoutDebugLauncher(line: string): string {
  return line.replace(
    / (?:'[^']{0,400}debugpy[^']{0,100}launcher'|(?:\\ |\S){0,400}debugpy\S{0,100}launcher) '?[\w.:]{1,60}'? '?--'?(?= )/,
    '',
  );
}
