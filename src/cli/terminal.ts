import { stripVTControlCharacters } from 'node:util';
import { createColors } from 'picocolors';

export type Colors = ReturnType<typeof createColors>;

export function colorsFor(stream: NodeJS.WriteStream): Colors {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  const forced = FORCE_COLOR !== undefined && FORCE_COLOR !== '0';
  return createColors(!NO_COLOR && (forced || (stream.isTTY === true && TERM !== 'dumb')));
}

/** Text from a program or a model, with nothing left in it that a terminal would obey. */
export function plain(text: string): string {
  return stripVTControlCharacters(text).replace(/(?![\n\t])\p{Cc}/gu, '');
}

let isKeyboardLent = false;

/** While the user's program runs, the keys are its own, and nothing is asked. */
export async function whileKeyboardIsLent<Result>(work: () => Promise<Result>): Promise<Result> {
  isKeyboardLent = true;
  return work().finally(() => (isKeyboardLent = false));
}

/** Writes to standard output. While a program has the keyboard, the terminal does not return the cursor by itself. */
export function print(text: string): void {
  process.stdout.write(isKeyboardLent && process.stdout.isTTY ? text.replaceAll('\n', '\r\n') : text);
}

export function printJson(value: object): void {
  process.stdout.write(`${JSON.stringify(value, null, 2)}\n`);
}

/** Prints text that may come from a program, a model or a file. */
export function printLine(text: string): void {
  print(`${plain(text)}\n`);
}

/** Writes one message of Tracefix's own to standard error. */
export function printNotice(message: string): void {
  process.stderr.write(`tracefix: ${plain(message)}\n`);
}

export function canPrompt(): boolean {
  return !isKeyboardLent && process.stdin.isTTY === true && process.stderr.isTTY === true;
}

/** Ctrl+C and the end of input give an empty answer. */
export async function askLine(question: string, signal: AbortSignal, onInterrupt?: () => void): Promise<string> {
  const { createInterface } = await import('node:readline/promises');
  const prompt = createInterface({ input: process.stdin, output: process.stderr });
  prompt.once('SIGINT', () => {
    process.stderr.write('\n');
    onInterrupt?.();
    prompt.close();
  });
  const closed = new Promise<string>((resolve) => prompt.once('close', () => resolve('')));
  try {
    return (await Promise.race([prompt.question(question, { signal }).catch(() => ''), closed])).trim();
  } finally {
    prompt.close();
  }
}

/** Anything but a yes is a no. */
export async function confirm(question: string, signal: AbortSignal, onInterrupt?: () => void): Promise<boolean> {
  return /^y(es)?$/i.test(await askLine(`${question} [y/N] `, signal, onInterrupt));
}
