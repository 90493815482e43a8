import path from 'node:path';

/** What may stand before a command and changes nothing of its run, or only its folder. */
const preamble = /^(?:(?:clear|cls|reset|Clear-Host|cd\s+([^\s;&|'"$~-][^\s;&|'"$]*))\s*(?:;|&&)|time\s)\s*/;
const chore =
  /^(?:cd|ls|dir|pwd|clear|cls|git|cat|echo|export|source|\.|rm|mv|cp|mkdir|env|code|pip3?|exit|grep|rg|find|diff|which|test|\[)(?:\s|$)/;

/** Equal for every way of typing one command in one folder, such as `pytest` and `clear; pytest`. */
export function commandKeyOf(cwd: string | undefined, line: string): string {
  const [whole, folder] = preamble.exec(line) ?? [];
  if (!whole) return JSON.stringify([cwd, line.trim()]);
  return commandKeyOf(cwd && folder ? path.resolve(cwd, folder) : cwd, line.slice(whole.length));
}

/** What a terminal is used for besides running the project. */
export function isChore(line: string): boolean {
  return line.split(/\s*(?:;|&&|\|\|?)\s*/).every((part) => part === '' || chore.test(part));
}
