import path from 'node:path';
import * as z from 'zod';
import { textOrEmpty } from '../../files/read';
import { parseJsonLines } from '../../system/json';

const eventSchema = z.union([
  z.object({ kind: z.literal('listening'), asked: z.number(), port: z.number() }),
  z.object({ kind: z.literal('serving') }),
  z.object({ kind: z.literal('finished') }),
  z.object({ kind: z.literal('raised'), text: z.string() }),
]);
type ServerEvent = z.infer<typeof eventSchema>;

/** What the `serve`, `raised` and `finish` probes have written so far, oldest first. */
export async function readServerLog<Kind extends ServerEvent['kind']>(
  reports: string,
  kind: Kind,
): Promise<Extract<ServerEvent, { kind: Kind }>[]> {
  const events = parseJsonLines(await textOrEmpty(path.join(reports, 'server.jsonl')), eventSchema);
  return events.filter((event): event is Extract<ServerEvent, { kind: Kind }> => event.kind === kind);
}
