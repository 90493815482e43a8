import { collectFrames, messageOf, seekBack, skipWhile, type Format, type Lines } from './format';

// Rails names a gem and its version in place of the gem's folder.
const frameLine = /^([\w-]+ \([\w.-]+\) )?(\S+?)(?::(\d+):in [`'](.*)'|(?<=\.(?:erb|haml|slim|jbuilder|rb)):(\d+))$/;
const railsHeader = /^((?:[A-Z]\w*::)*[A-Z]\w*) \((.*)/;
const plainHeader = /^(?:[\d: -]{19} - )?((?:[A-Z]\w*::)+[A-Z]\w*|\w*(?:Error|Exception))(?::| -) (.*?):?$/;
const pageTitle = /^((?:[A-Z]\w*::)*[A-Z]\w*) in [\w:]+#\w+$/;
// A template's excerpt, and the causes that Rails lists above the backtrace.
const aboveFrames = /^(?:$|\d+:|Causes:$|[A-Z][\w:]* \(.*\)$)/;

/** An exception that Rails, Sidekiq or Sinatra has logged. It is found by its first frame. */
export const loggedRubyException: Format = {
  starts:
    /(?:[\w-]+ \([\w.-]+\) )?[^\s:]+(?::\d+:in [`'].*'|\.(?:erb|haml|slim|jbuilder):\d+)$|[A-Z]:\S+:\d+:in [`'].*'$/,
  read(lines, line) {
    if (line.includes("': ")) return undefined;
    const { frames, end } = collectFrames(lines, 0, (text) => {
      const [, gem, file, number, name, bareNumber] = frameLine.exec(text) ?? [];
      return (
        file !== undefined && {
          file,
          line: Number(number ?? bareNumber),
          function: name,
          library: gem ? true : undefined,
        }
      );
    });
    const stated = findHeader(lines);
    if (!stated) return { end };
    const { start, type, message } = stated;
    return { start, end, failure: { language: 'ruby', type, message, frames } };
  },
};

function findHeader(lines: Lines): { start: number; type: string; message: string } | undefined {
  const [, plainType, plainMessage = ''] = plainHeader.exec(lines.at(-1) ?? '') ?? [];
  if (plainType) return { start: -1, type: plainType, message: plainMessage };
  let last = -1;
  while (aboveFrames.test(lines.at(last) ?? 'none')) last--;
  const start = lines.at(last)?.endsWith('):') ? seekBack(lines, last + 1, 30, railsHeader) : undefined;
  if (start === undefined) return findPageTitle(lines);
  const [, type = '', text = ''] = railsHeader.exec(lines.at(start) ?? '') ?? [];
  return { start, type, message: messageOf(lines, text, start, last + 1).slice(0, -'):'.length) };
}

/** Rails' error page, as copied from the browser. */
function findPageTitle(lines: Lines): ReturnType<typeof findHeader> {
  const start = seekBack(lines, 0, 40, pageTitle);
  const type = start === undefined ? undefined : pageTitle.exec(lines.at(start) ?? '')?.[1];
  if (start === undefined || !type) return undefined;
  const at = skipWhile(lines, start + 1, (line) => /^(?:$|Showing .* raised:$)/.test(line));
  return { start, type, message: lines.at(at) ?? '' };
}
