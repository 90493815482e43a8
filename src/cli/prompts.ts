import { describeRisk, type Ports, type Choice } from '../engine/api';
import type { Patch } from '../patch';
import type { JobOptions } from './job';
import { askLine, canPrompt, colorsFor, confirm, plain } from './terminal';

type Prompts = Pick<
  Ports,
  'alwaysAllowed' | 'approveAccess' | 'approveRisks' | 'approveCommand' | 'askUser' | 'debugpy'
>;

const loadStore = (): Promise<typeof import('../system/allowed-store')> => import('../system/allowed-store');

/** Ctrl+C at a question ends the work, as it does at any other moment of it. */
const cancel = (): void => void process.emit('SIGINT', 'SIGINT');

async function show(patch: Patch | undefined, text: string): Promise<void> {
  const { renderDiff } = await import('./render');
  const diff = patch ? `\n${renderDiff(patch, colorsFor(process.stderr))}\n` : '';
  process.stderr.write(`${diff}\n${plain(text)}\n`);
}

/** The engine's questions. With no terminal, only a flag can answer one. */
export function promptPorts({ allowRisky, regressionTest }: JobOptions, root: string, signal: AbortSignal): Prompts {
  const asked: Prompts = {
    async approveAccess({ question, needs }) {
      const choices = 'Allow it [o]nce, [a]lways for this project, or [n]ot? [o/a/N] ';
      const answer = await askLine(`\n${plain(question)}\n${choices}`, signal, cancel);
      const isAlways = /^a(lways)?$/i.test(answer);
      if (isAlways) await (await loadStore()).allowAlways(root, needs);
      return isAlways || /^(o|once|y|yes)$/i.test(answer);
    },
    async approveRisks(risks, patch) {
      await show(patch, risks.map((risk) => `  ${describeRisk(risk)}`).join('\n'));
      return confirm('Run this patch on a copy?', signal, cancel);
    },
    async approveCommand({ line, reason, patch }) {
      await show(patch, `${reason}\n  ${line}`);
      return confirm('Run this on a copy?', signal, cancel);
    },
    askUser: async (question) => (await askLine(`\nThe model asks: ${plain(question)}\n> `, signal, cancel)) || null,
    debugpy: {
      approveInstall: (command) => confirm(`The debugger needs debugpy. Run ${plain(command)}?`, signal, cancel),
    },
  };
  const ports = canPrompt() ? asked : {};
  const approveTest: Ports['approveCommand'] = async (request) =>
    request.patch !== undefined || ((await ports.approveCommand?.(request)) ?? false);
  return {
    ...ports,
    alwaysAllowed: async () => (await loadStore()).readAllowed(root),
    ...(allowRisky && { approveRisks: () => Promise.resolve(true) }),
    ...(regressionTest && { approveCommand: approveTest }),
  };
}

/** Undefined for any answer but a choice's number. */
export async function pickChoice(choices: readonly Choice[], signal: AbortSignal): Promise<Choice | undefined> {
  return choices[Number(await askLine(`\nTry which choice? [1-${choices.length}, or Enter for none] `, signal)) - 1];
}
