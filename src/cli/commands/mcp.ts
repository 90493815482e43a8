import { randomBytes } from 'node:crypto';
import { takeHandedModels } from '../../connection/handed-models';
import type { ModelSettings } from '../../connection/model-settings';
import { recoverFromKills } from '../../engine/api/start-up';
import type { McpHost } from '../../mcp/host';
import { parseTarget } from '../../system/access';
import { TracefixError } from '../../system/errors';
import { readConfig, withConfig } from '../config';
import { connect } from '../connection';
import { printNotice } from '../terminal';

export interface McpOptions {
  readonly allowRisky?: boolean;
  readonly allow?: readonly string[];
  readonly http?: string;
}

const shortestToken = 16;

function readPort(text: string): number {
  if (/^\d{1,5}$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new TracefixError('usage', `"${text}" is not a port.`, 'Give a number up to 65535, or 0 for any that is free.');
}

/** Serves until the client goes or the signal fires. Only the protocol is written to standard output. */
export async function mcp(options: McpOptions, flags: ModelSettings, signal: AbortSignal): Promise<void> {
  const handed = takeHandedModels();
  const settings = handed ? {} : withConfig(flags, await readConfig());
  const connectWith: McpHost['connect'] = handed ?? ((choice) => connect({ ...settings, ...choice }));
  const given = process.env.TRACEFIX_MCP_TOKEN;
  // The programs that the server runs have no business with it.
  delete process.env.TRACEFIX_MCP_TOKEN;
  const token = given || randomBytes(24).toString('base64url');
  const host: McpHost = {
    cwd: process.cwd(),
    connect: connectWith,
    allowRisky: options.allowRisky,
    allowed: options.allow?.map((target) => parseTarget(target, process.cwd())),
    secrets: [...connectWith().secrets, token],
  };
  for (const message of await recoverFromKills()) printNotice(message);
  if (options.http === undefined) return (await import('../../mcp/stdio')).serveOnStdio(host, signal);

  if (token.length < shortestToken) {
    const message = `TRACEFIX_MCP_TOKEN is shorter than ${shortestToken} characters.`;
    throw new TracefixError('usage', message, 'Choose a longer one, or unset it to have one made.');
  }
  const onListening = (url: string): void => {
    const header = `Authorization: Bearer ${given ? '$TRACEFIX_MCP_TOKEN' : token}`;
    process.stderr.write(`tracefix: Serving MCP at ${url}\ntracefix: Send the header ${header}\n`);
  };
  const { serveOnHttp } = await import('../../mcp/http');
  await serveOnHttp(host, { port: readPort(options.http), token, onListening }, signal);
}
