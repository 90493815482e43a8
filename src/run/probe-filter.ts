import path from 'node:path';
import { pythonProbes } from '../system/probe-loading';
import { nodeProbeAssignment } from './command-rewrites';

const probes = path.dirname(pythonProbes) + path.sep;
const reportNotice = /generated xml file: .{0,500}pytest-.{0,30}\.xml|^JSON report written to .{0,500}vitest-\d+\.json/;

/** Takes the probes' traces out of one stream of output. A frame of theirs would pass for the user's own code. */
export class ProbeFilter {
  private inPythonFrame = false;
  private linesToDrop = 0;

  /** `text` is whole lines. */
  apply(text: string): string {
    return text
      .split(/(?<=\n)/)
      .map((line) => this.clean(line))
      .join('');
  }

  private clean(line: string): string {
    if (this.linesToDrop > 0) {
      this.linesToDrop -= 1;
      return '';
    }
    if (this.inPythonFrame && line.startsWith('    ')) return '';
    this.inPythonFrame = false;
    if (!line.includes(probes)) return reportNotice.test(line) ? '' : line;
    // Node heads an uncaught error with the place of the throw, its source line and a caret.
    if (line.startsWith(probes) && /\.cjs:\d+\s*$/.test(line)) this.linesToDrop = 2;
    this.inPythonFrame = /^[\s|]*File "/.test(line);
    if (this.linesToDrop > 0 || this.inPythonFrame || /^\s*(\S*\s*at |❯ )|\.cjs:\d+:\d+/.test(line)) return '';
    // npm and make echo the lines that they run.
    return line.replaceAll(nodeProbeAssignment, '').replaceAll(pythonProbes + path.delimiter, '');
  }
}
