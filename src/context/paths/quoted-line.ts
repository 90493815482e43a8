export type QuoteFit =
  | { readonly kind: 'same' | 'moved'; readonly line: number }
  | { readonly kind: 'gone' | 'unquoted'; readonly line?: undefined };

const squeeze = (text: string): string => text.replace(/\s+/g, '');

/** Where the source line that a failure quotes stands in today's text. The nearest copy wins. */
export function findQuotedLine(lines: readonly string[], line: number, quote: string | undefined): QuoteFit {
  const quoted = quote?.split('\n').find((part) => part.trim() !== '') ?? '';
  // Tools cut long lines, and a program in another encoding garbles what is not ASCII.
  const [start = '', ...rest] = squeeze(quoted).split(/…|\uFFFD|(?<=.{20})\.\.\.$/);
  if (start === '') return { kind: 'unquoted' };
  const isPartial = rest.length > 0 || start.length >= 40;
  const fits = (text: string): boolean => (isPartial ? squeeze(text).startsWith(start) : squeeze(text) === start);
  if (fits(lines[line - 1] ?? '')) return { kind: 'same', line };
  let nearest: number | undefined;
  lines.forEach((text, index) => {
    const isNearer = nearest === undefined || Math.abs(index + 1 - line) < Math.abs(nearest - line);
    if (isNearer && fits(text)) nearest = index + 1;
  });
  return nearest === undefined ? { kind: 'gone' } : { kind: 'moved', line: nearest };
}
