import * as z from 'zod';
import { TracefixError } from '../../system/errors';
import { ownPath, type Measured } from './rows';

const callFrameSchema = z.object({
  functionName: z.string(),
  url: z.string(),
  lineNumber: z.number(),
  columnNumber: z.number(),
});
const cpuProfileSchema = z.object({
  nodes: z.array(z.object({ id: z.number(), callFrame: callFrameSchema, children: z.array(z.number()).default([]) })),
  samples: z.array(z.number()).default([]),
  timeDeltas: z.array(z.number()).default([]),
});
const heapNodeSchema = z.object({ callFrame: callFrameSchema, selfSize: z.number(), children: z.array(z.unknown()) });

type V8Frame = z.infer<typeof callFrameSchema>;

function parseProfile<Shape>(schema: z.ZodType<Shape>, data: unknown): Shape {
  const parsed = schema.safeParse(data);
  if (parsed.success) return parsed.data;
  throw new TracefixError('bad-profile', 'Node gave a profile that cannot be read.', 'Measure again.');
}

function add(totals: Map<string, Measured>, frame: V8Frame | undefined, amount: number): void {
  if (!frame) return;
  const place = {
    file: frame.url,
    line: Math.max(1, frame.lineNumber + 1),
    column: Math.max(1, frame.columnNumber + 1),
    function: frame.functionName,
  };
  const key = JSON.stringify(place);
  totals.set(key, { ...place, amount: amount + (totals.get(key)?.amount ?? 0) });
}

type CpuNode = z.infer<typeof cpuProfileSchema>['nodes'][number];

/** For each node, the innermost function of the user's on its stack. The first node is the root. */
function ownersOf(byId: ReadonlyMap<number, CpuNode>, root: string): Map<number, V8Frame | undefined> {
  const [first = 0] = byId.keys();
  const owners = new Map<number, V8Frame | undefined>([[first, undefined]]);
  for (const [id, owner] of owners) {
    for (const child of byId.get(id)?.children ?? []) {
      const frame = byId.get(child)?.callFrame;
      // Time spent waiting for a child process is the child's.
      const waits = /^node:(internal\/)?child_process$/.test(frame?.url ?? '');
      owners.set(child, frame && ownPath(root, frame.url) ? frame : waits ? undefined : owner);
    }
  }
  return owners;
}

/** Milliseconds by the user's innermost function, which is charged for the libraries that it calls. */
export function readCpuProfile(data: unknown, root: string): { measured: Measured[]; activeMs: number } {
  const { nodes, samples, timeDeltas } = parseProfile(cpuProfileSchema, data);
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const owners = ownersOf(byId, root);
  const spent = new Map<number, number>();
  samples.forEach((id, index) => spent.set(id, (spent.get(id) ?? 0) + Math.max(0, timeDeltas[index] ?? 0) / 1000));
  const totals = new Map<string, Measured>();
  let activeMs = 0;
  for (const [id, ms] of spent) {
    const { functionName, url } = byId.get(id)?.callFrame ?? {};
    if (functionName === '(idle)' || (/^spawn(Sync)?$/.test(functionName ?? '') && !url?.startsWith('file:'))) continue;
    activeMs += ms;
    add(totals, owners.get(id), ms);
  }
  return { measured: [...totals.values()], activeMs };
}

/** Live bytes by the user's innermost function. What loading a module allocates is no leak. */
export function readHeapProfile(data: unknown, root: string): Measured[] {
  const totals = new Map<string, Measured>();
  const pending: { node: unknown; owner?: V8Frame }[] = [
    { node: parseProfile(z.object({ head: z.unknown() }), data).head },
  ];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const { callFrame, selfSize, children } = parseProfile(heapNodeSchema, next.node);
    const isForeign = /^node:internal\/(modules|bootstrap)\/|[\\/]probes[\\/]node[\\/]/.test(callFrame.url);
    const owner = ownPath(root, callFrame.url) ? callFrame : isForeign ? undefined : next.owner;
    add(totals, owner, selfSize);
    for (const node of children) pending.push({ node, owner });
  }
  return [...totals.values()];
}
