import { once } from 'node:events';
import { createServer, type AddressInfo, type Socket } from 'node:net';
import type { Address } from '../../../system/access';

/** Undefined refuses the connection. */
export type Route = (address: Address) => Promise<Socket | undefined>;

const socks = {
  noLogin: Uint8Array.of(5, 0),
  answer: (code: number) => Uint8Array.of(5, code, 0, 1, 0, 0, 0, 0, 0, 0),
};

/** The browser sends each step of SOCKS 5 whole, waits for its answer, and always gives the host as a name. */
async function serve(browser: Socket, route: Route): Promise<void> {
  await once(browser, 'data');
  browser.write(socks.noLogin);
  const [request] = (await once(browser, 'data')) as [Buffer];
  const address = { host: request.subarray(5, -2).toString(), port: request.readUInt16BE(request.length - 2) };
  const server = request[3] === 3 ? await route(address) : undefined;
  if (!server) return void browser.end(socks.answer(5));
  if (browser.destroyed) return void server.destroy();
  browser.write(socks.answer(0));
  server.on('error', () => browser.destroy());
  browser.on('close', () => server.destroy());
  browser.pipe(server).pipe(browser);
}

/** The browser's only way out. Through it the page keeps its own address, while our server may be on any port. */
export async function startProxy(route: Route): Promise<{ readonly port: number; close(): void }> {
  const open = new Set<Socket>();
  const proxy = createServer({ noDelay: true }, (browser) => {
    open.add(browser.on('error', () => undefined).on('close', () => open.delete(browser)));
    serve(browser, route).catch(() => browser.destroy());
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  return {
    port: (proxy.address() as AddressInfo).port,
    close() {
      proxy.close();
      for (const socket of open) socket.destroy();
    },
  };
}
