import { TracefixError } from '../../system/errors';

export function packFault(file: string, line: number | undefined, cause: string): TracefixError {
  const place = line === undefined ? file : `${file}:${line}`;
  return new TracefixError(
    'config-pack',
    `${place}: ${cause.replace(/\.?$/, '.')}`,
    'Fix the pack, or run without it.',
  );
}
