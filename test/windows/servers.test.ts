import { expect, test } from 'vitest';
import { startCounter } from '../run/real-things';
import { makeProject, tracefix } from './machine';

const nodeServer = `require('http').createServer((request, response) => {
  const amount = 3;
  response.end(request.url === '/total' ? String(amuont) : 'ok');
}).listen(PORT, '127.0.0.1');
`;
const pythonServer = `from wsgiref.simple_server import make_server

def app(environ, start):
    amount = "3"
    body = amuont if environ["PATH_INFO"] == "/total" else "ok"
    start("200 OK", [])
    return [body.encode()]

make_server("127.0.0.1", PORT, app).serve_forever()
`;

test.each([
  ['node', 'server.js', nodeServer],
  ['python', 'server.py', pythonServer],
])("replays a request to a server in %s, while the user's own has the port", async (program, file, code) => {
  const own = await startCounter();
  const project = makeProject({ [file]: code.replace('PORT', String(own.port)) });
  const report = await tracefix(project, 'fix', [
    '--request',
    `http://127.0.0.1:${own.port}/total`,
    '--',
    program,
    file,
  ]);
  expect(report, report.why).toMatchObject({ outcome: 'verified', blocked: [] });
  expect(own.requests).toBe(0);
});
