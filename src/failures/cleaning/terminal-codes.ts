/* eslint-disable no-control-regex -- control characters are the subject here */

const escapeSequence = /\x1b(?:\[[0-?]*[ -/]*[@-~]?|[\]P_^X][^\x07\x1b]*(?:\x07|\x1b\\)?|[ -/]*[0-~]?)/g;
const controls = ['\x1b', '\r', '\b', '\0', '\xa0'];
const anyControl = new RegExp(`[${controls.join('')}]`);
const leftovers = /[\x00-\x07\x0b\x0c\x0e-\x1f\x7f\ufeff]+/g;
// Stands for "erase in line" until the carriage returns are resolved.
const erase = '\uffff';

/** Removes colour codes, OSC markers, redrawn text and carriage returns. */
export function cleanText(text: string): string {
  return text.split('\n').map(cleanLine).join('\n');
}

/** What a terminal would show for one line. It holds line breaks where the cursor was sent to another row. */
export function cleanLine(line: string): string {
  if (!anyControl.test(line) && !startsWithControl(line, 0)) return line;
  let text = line.endsWith('\r') ? line.slice(0, -1) : line;
  if (text.includes('\x1b')) text = text.replace(escapeSequence, textForCode);
  text = text.replace(leftovers, '').replaceAll('\xa0', ' ');
  if (text.includes('\r')) text = lastDrawing(text);
  if (text.includes('\b')) text = applyBackspaces(text);
  return text.replaceAll(erase, '');
}

function startsWithControl(text: string, start: number): boolean {
  const code = start < text.length ? text.charCodeAt(start) : 0x20;
  return code < 9 || code === 0xfeff;
}

/** Tells which lines of a chunk `cleanLine` would leave alone, with one search for many lines: far faster than a pattern. */
export class PlainLineFinder {
  /** Where each control character next occurs. */
  private readonly positions = controls.map(() => -1);
  private nearest = -1;

  constructor(private readonly chunk: string) {}

  /** Ask in the order of the lines. */
  isPlain(start: number, end: number): boolean {
    if (this.nearest < start) this.searchFrom(start);
    return this.nearest >= end && !startsWithControl(this.chunk, start);
  }

  private searchFrom(start: number): void {
    this.nearest = this.chunk.length;
    controls.forEach((control, index) => {
      let position = this.positions[index] ?? -1;
      if (position < start) position = this.chunk.indexOf(control, start);
      if (position === -1) position = this.chunk.length;
      this.positions[index] = position;
      if (position < this.nearest) this.nearest = position;
    });
  }
}

function textForCode(sequence: string, offset: number): string {
  const command = sequence.at(-1);
  if (command === 'm' || sequence[1] !== '[') return '';
  const parameters = sequence.slice(2, -1);
  if (command === 'K') return parameters === '2' ? `\r${erase}` : erase;
  if (command === 'G') return Number(parameters) <= 1 ? '\r' : '';
  if (command === 'D') return Number(parameters) >= 80 ? '\r' : '';
  // The Windows console writes runs of spaces and of blank lines as cursor moves.
  if (command === 'C') return ' '.repeat(Math.min(Math.trunc(Number(parameters)) || 1, 200));
  if (command === 'H' && offset > 0 && /^\d+;1$/.test(parameters)) return '\n';
  return '';
}

function lastDrawing(text: string): string {
  const drawings = text.split('\r');
  // Some log services write a stack's line breaks as bare carriage returns. Nobody redraws a frame.
  const holdsFrames = drawings.some((drawing) =>
    /^\s{1,12}(?:File "|at \S|from \S+:\d|--> |\/\S+\.go:\d)|:\d+:in [`']|\tat \S|\.cs:(?:\S+ )?\d+[.)]?$/.test(
      drawing,
    ),
  );
  if (holdsFrames && !text.includes(erase)) return drawings.join('\n');
  return drawings.findLast((drawing) => drawing !== '') ?? '';
}

function applyBackspaces(text: string): string {
  const shown: string[] = [];
  for (const character of text) {
    if (character === '\b') shown.pop();
    else shown.push(character);
  }
  return shown.join('');
}
