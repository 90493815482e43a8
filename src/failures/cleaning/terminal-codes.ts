/* eslint-disable no-control-regex -- control characters are the subject here */

const escapeSequence = /\x1b(?:\[[0-?]*[ -/]*[@-~]?|[\]P_^X][^\x07\x1b]*(?:\x07|\x1b\\)?|[ -/]*[0-~]?)/g;
const leftovers = /[\x00-\x07\x0b\x0c\x0e-\x1f\x7f\ufeff]+/g;
// Stands for "erase in line" until the carriage returns are resolved.
const erase = '\uffff';

/** Removes colour codes, OSC markers, redrawn text and carriage returns. */
export function cleanText(text: string): string {
  return text.split('\n').map(cleanLine).join('\n');
}

/** What a terminal would show for one line. It holds line breaks where the cursor was sent to another row. */
export function cleanLine(line: string): string {
  if (!hasControl(line)) return line;
  let text = line.endsWith('\r') ? line.slice(0, -1) : line;
  if (text.includes('\x1b')) text = text.replace(escapeSequence, effectOf);
  text = text.replace(leftovers, '').replaceAll('\xa0', ' ');
  if (text.includes('\r')) text = lastDrawing(text);
  if (text.includes('\b')) text = applyBackspaces(text);
  return text.replaceAll(erase, '');
}

/** A search for one character is far faster than a pattern, and most lines have none of these. */
function hasControl(line: string): boolean {
  return (
    line.includes('\x1b') ||
    line.includes('\r') ||
    line.includes('\b') ||
    line.includes('\0') ||
    line.includes('\xa0') ||
    (line !== '' && (line.charCodeAt(0) < 9 || line.charCodeAt(0) === 0xfeff))
  );
}

function effectOf(sequence: string, offset: number): string {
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
    /^\s{1,12}(?:File "|at \S|from \S+:\d|--> |\/\S+\.go:\d)/.test(drawing),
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
