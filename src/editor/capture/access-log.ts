import { cleanText } from '../../failures';

/** Werkzeug, Django, uvicorn, gunicorn and morgan: the method and the path, then the status. */
const failedLine = /\b(GET|HEAD|POST|PUT|PATCH|DELETE) (\/[!#-~]{0,2000})(?: HTTP\/[\d.]+"?)? 5\d\d\b/g;

/** The last request that a server's output says it answered with an error of its own. */
export function failedRequestIn(output: string): { method: string; path: string } | undefined {
  const [, method, path] = [...cleanText(output).matchAll(failedLine)].at(-1) ?? [];
  return method && path ? { method, path } : undefined;
}
