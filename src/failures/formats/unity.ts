import { collectFrames, messageOf, seekBack, type Format } from './format';

const frameLine = /^([\w`<>+/[\],]+[.:][^\s(]+) ?\([^()]*\)(?: \(at (.+):(\d+)\))?$/;
const header = /^((?:\w+\.)*\w*Exception)(?:: (.*))?$/;
const engineCode = /^(?:Unity(?:Engine|Editor)?|System|TMPro)\./;

/** An exception in Unity's console. It is found by its first frame with a place. */
export const unityException: Format = {
  contains: /\) \(at .+:\d+\)$/,
  read(lines, line) {
    if (!frameLine.test(line)) return undefined;
    let first = 0;
    while (frameLine.test(lines.at(first - 1) ?? '')) first--;
    const { frames, end } = collectFrames(lines, 0, (text) => {
      const [, name, file, number] = frameLine.exec(text) ?? [];
      const library = engineCode.test(name ?? '') || /(?:^|\/)Library\/PackageCache\//.test(file ?? '') || undefined;
      return file && number !== '0' ? { file, line: Number(number), function: name, library } : name !== undefined;
    });
    // Unity prints a stack below every message that a script logs.
    const start = lines.at(first)?.startsWith('UnityEngine.Debug') ? undefined : seekBack(lines, first, 4, header);
    if (start === undefined) return { end };
    const [, type = null, text = ''] = header.exec(lines.at(start) ?? '') ?? [];
    return { start, end, failure: { language: 'csharp', type, message: messageOf(lines, text, start, first), frames } };
  },
};
