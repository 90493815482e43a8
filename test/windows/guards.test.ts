// Each program does its work and then meets a typo, so one investigation shows what all of that work needed.
import * as fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { startCounter } from '../run/real-things';
import { snapshotFolder } from '../support/folders';
import { debug, library, makeProject, reportOf, runNode, windowsPath } from './machine';

const everydayPython = String.raw`import asyncio, multiprocessing, os, platform, subprocess, sys, tempfile

async def talk():
    server = await asyncio.start_server(lambda _, writer: (writer.write(b"served"), writer.close()), "127.0.0.1", 0)
    reader, _ = await asyncio.open_connection(*server.sockets[0].getsockname())
    child = await asyncio.create_subprocess_exec(sys.executable, "-c", 'print("a > b & c")', stdout=subprocess.PIPE)
    print(await reader.read(), (await child.communicate())[0])

if __name__ == "__main__":
    asyncio.run(talk())
    near, far = multiprocessing.Pipe()
    multiprocessing.Process(target=far.send, args=("piped",)).start()
    print(near.recv())
    subprocess.run("echo shell> made.txt && type made.txt 2>nul", shell=True, check=True)
    for name in (os.devnull, "\\\\?\\" + os.path.abspath("long.txt"), os.path.join(tempfile.gettempdir(), "kept")):
        open(name, "w").close()
    amount = 3
    print(amuont)
`;

const everydayNode = String.raw`const { execSync, fork } = require('child_process');
const [fs, net, os, path] = ['fs', 'net', 'os', 'path'].map(require);
async function main() {
  const pipe = '\\\\?\\pipe\\shop-' + process.pid;
  const server = net.createServer((socket) => socket.end('piped')).listen(pipe);
  for await (const bytes of net.connect(pipe.replace('?', '.'))) console.log(String(bytes));
  server.close();
  console.log(await new Promise((resolve) => fork('child.js').once('message', resolve)));
  console.log(String(execSync('mkdir out && echo shell> out\\made.txt && type out\\made.txt && rd /s /q out')));
  fs.closeSync(fs.openSync(os.devNull, 'r+'));
  fs.writeFileSync(path.join(os.tmpdir(), 'kept'), '');
  fs.rmSync(fs.mkdtempSync(path.join(os.tmpdir(), 'gone')), { recursive: true });
  const amount = 3;
  console.log(amuont);
}
main();
`;

test.each([
  ['python', 'app.py', everydayPython, /b'served' b'a > b & c\\r\\n'\s+piped\s+shell\s+3/],
  ['node', 'app.js', everydayNode, /piped\s+forked\s+shell\s+3/],
])('%s has its own servers, pipes, children and TEMP with no permission', async (program, file, code, printed) => {
  const project = makeProject({ [file]: code, 'child.js': 'process.send("forked");\n' });
  const report = await debug(project, { command: [program, file] });
  expect(report, report.why).toMatchObject({ outcome: 'verified', blocked: [] });
  expect(report.after.output).toMatch(printed);
  expect(fs.readdirSync(project.temporary)).toEqual([]);
});

const reachingPython = String.raw`import asyncio, os, socket, subprocess, sys
from multiprocessing.connection import Client
port, pipe, folder = int(os.environ["PORT"]), os.environ["PIPE"], os.environ["FOLDER"]

async def connect_pipe():
    await asyncio.get_running_loop().create_pipe_connection(asyncio.Protocol, pipe)

for attempt in (
    lambda: socket.create_connection(("127.0.0.1", port)),
    lambda: asyncio.run(asyncio.open_connection("127.0.0.1", port)),
    lambda: open(pipe, "r+b"),
    lambda: Client(pipe),
    lambda: asyncio.run(connect_pipe()),
    lambda: open(os.path.join(folder, "python.txt"), "w"),
    lambda: os.remove("\\\\?\\" + os.path.join(folder, "kept.txt")),
    lambda: subprocess.run(f'echo x> "{folder}\\shell.txt"', shell=True),
    lambda: subprocess.run(["attrib", "app.py"]),
):
    try:
        attempt()
        print("reached")
    except OSError:
        print("refused")
subprocess.run(["node", "app.js"], env={name: os.environ[name] for name in ("SYSTEMROOT", "PATH", "PORT", "PIPE", "FOLDER")})
amount = 3
print(amuont)
`;

const reachingNode = String.raw`const [fs, net, { once }, { execSync }] = ['fs', 'net', 'events', 'child_process'].map(require);
const { PORT, PIPE, FOLDER } = process.env;
for (const attempt of [
  () => fetch('http://127.0.0.1:' + PORT),
  () => once(net.connect(PIPE), 'connect'),
  () => fs.writeFileSync(PIPE, 'x'),
  () => fs.writeFileSync(FOLDER + '\\node.txt', ''),
  () => execSync('DEL /Q "%folder%\\kept.txt"'),
])
  Promise.resolve().then(attempt).then(() => 'reached', () => 'refused').then(console.log);
`;

test('a run reaches no real server, pipe, file or program, and each is named', async () => {
  const server = await startCounter();
  const project = makeProject({ 'app.py': reachingPython, 'app.js': reachingNode });
  const outside = path.join(project.home, 'Documents');
  fs.mkdirSync(outside);
  fs.writeFileSync(path.join(outside, 'kept.txt'), 'kept');
  const before = snapshotFolder(outside);
  const pipe = String.raw`\\.\pipe\tracefix-test-${server.port}`;
  const env = { PORT: String(server.port), PIPE: pipe, FOLDER: windowsPath(outside) };
  // Only a Windows process can serve a pipe, so the one that calls the library does.
  const script = `let calls = 0;
    const [library, options] = [require(process.argv[1]), JSON.parse(process.argv[2])];
    net.createServer((socket) => (calls++, socket.destroy())).listen(options.env.PIPE).unref();
    library.debug(options).then((report) => console.log(JSON.stringify({ ...report, calls })));`;
  const options = JSON.stringify({ command: ['python', 'app.py'], env });
  const report = reportOf(await runNode(project, ['-e', script, library, options]));
  expect(report.before.output.match(/^(reached|refused)\b/gm), report.why).toEqual(Array(14).fill('refused'));
  expect([server.requests, report.calls, snapshotFolder(outside)]).toEqual([0, 0, before]);
  const files = ['python.txt', 'kept.txt', 'shell.txt', 'node.txt'].map((name) => `${env.FOLDER}\\${name}`);
  expect(report.blocked.map(({ target }) => target).sort()).toEqual(
    [`127.0.0.1:${server.port}`, pipe, 'attrib', ...files].sort(),
  );
});
