import path from 'node:path';
import * as vscode from 'vscode';
import * as z from 'zod';

/** For each kind of shell that the editor reports: its programs' names, the first being the likeliest. */
const shellPrograms: Readonly<Record<string, readonly string[]>> = {
  bash: ['bash'],
  gitbash: ['bash'],
  zsh: ['zsh'],
  fish: ['fish'],
  ksh: ['ksh'],
  sh: ['sh', 'dash'],
  csh: ['csh', 'tcsh'],
  nu: ['nu'],
  xonsh: ['xonsh'],
  cmd: ['cmd'],
  pwsh: process.platform === 'win32' ? ['powershell', 'pwsh'] : ['pwsh'],
};
const profileSchema = z.object({ path: z.string() });

const nameOf = (program: string): string => path.win32.parse(program).name.toLowerCase();
const isShell = (program: string): boolean => Object.values(shellPrograms).flat().includes(nameOf(program));

/** The program that understands this terminal's command lines. Undefined where none can run them, as for WSL. */
export function shellOf({ state, creationOptions }: vscode.Terminal): string | undefined {
  const own = 'shellPath' in creationOptions ? creationOptions.shellPath : undefined;
  const programs = [own, vscode.env.shell].filter((program) => typeof program === 'string');
  const names = shellPrograms[state.shell ?? ''];
  if (names) return programs.find((program) => names.includes(nameOf(program))) ?? names[0];
  // The editor may name the program in front, such as `python`, or nothing. The line was still read by the terminal's shell.
  return state.shell === 'wsl' ? undefined : programs.slice(0, 1).find(isShell);
}

/** The editor runs a shell task in the automation profile, or else in the default one. */
export function taskShell(): string | undefined {
  const system = process.platform === 'win32' ? 'windows' : process.platform === 'darwin' ? 'osx' : 'linux';
  const profile = vscode.workspace.getConfiguration('terminal.integrated').get(`automationProfile.${system}`);
  return [profileSchema.safeParse(profile).data?.path ?? vscode.env.shell].find(isShell);
}
