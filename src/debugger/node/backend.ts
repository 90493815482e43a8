import { watch, type FSWatcher } from 'node:fs';
import { readdir, readFile, rm } from 'node:fs/promises';
import path from 'node:path';
import { probePath } from '../../system/assets';
import type { Backend, BackendHost, Stop } from '../backend';
import type { Debuggee } from '../debuggee';
import { programEnded } from '../errors';
import type { Motion } from '../port';
import { Queue, withTimeLimit } from '../../system/waiting';
import { pointsOf } from './breakpoints';
import { nodeCondition } from './conditions';
import { InspectorConnection } from './connection';
import { NodeMeasures } from './measures';
import { NodeProcess } from './process';

const loopbackUrl = /^ws:\/\/127\.0\.0\.1:\d+\/[\w-]+$/;
const answerMs = 5000;

/** Drives the Node processes of a command. Each announces its inspector in the session's private folder. */
export class NodeBackend implements Backend {
  pid: number | undefined;
  readonly measures: NodeMeasures;
  readonly conditionOf = nodeCondition;
  private readonly processes = new Set<NodeProcess>();
  /** The first is the one that the session shows. The others wait their turn. */
  private stops: { nodeProcess: NodeProcess; stop: Stop }[] = [];
  private readonly watcher: FSWatcher;

  constructor(
    private readonly debuggee: Debuggee,
    private readonly host: BackendHost,
  ) {
    this.measures = new NodeMeasures(debuggee.root, () => this.current());
    const scans = new Queue();
    this.watcher = watch(
      debuggee.folder.path,
      () => void scans.run(() => this.attachNewcomers()).catch(() => undefined),
    );
    this.watcher.on('error', () => undefined);
    // Forward slashes, because Node reads a backslash here as an escape. Unpublished, the URL is known to nobody else.
    const preload = JSON.stringify(probePath('node/debug-preload.cjs').replaceAll('\\', '/'));
    const options = `--inspect-publish-uid=stderr --require ${preload}`;
    debuggee.run({ node: options }, { TRACEFIX_DEBUG_FOLDER: debuggee.folder.path });
  }

  async move(motion: Motion): Promise<void> {
    const nodeProcess = this.stops.shift()?.nodeProcess;
    this.showStop();
    await nodeProcess?.move(motion);
  }

  async interrupt(): Promise<void> {
    await this.current().interrupt();
  }

  async applyPlan(): Promise<void> {
    // A process that is blocked in native code answers only later.
    await Promise.all([...this.processes].map((each) => withTimeLimit(answerMs, each.applyPlan())));
  }

  canStopAt(id: string): boolean {
    const points = pointsOf(this.host.breakpoints.plan()).filter(({ trigger }) => trigger.id === id);
    const answers = points.flatMap((point) => [...this.processes].map(({ breakpoints }) => breakpoints.isBound(point)));
    return answers.includes(true) || !answers.includes(false);
  }

  close(): void {
    this.watcher.close();
    for (const { connection } of this.processes) connection.close();
  }

  /** The process that is paused, or else the newest that has loaded the user's code. */
  private current(): NodeProcess {
    const processes = [...this.processes];
    const nodeProcess =
      this.stops[0]?.nodeProcess ?? processes.findLast(({ scripts }) => scripts.own.length > 0) ?? processes.at(-1);
    if (!nodeProcess) throw programEnded('No Node process of the command is running.');
    return nodeProcess;
  }

  private showStop(): void {
    const [first] = this.stops;
    if (!first) return;
    this.pid = first.nodeProcess.pid;
    this.host.stopped(first.stop);
  }

  private async attachNewcomers(): Promise<void> {
    for (const name of (await readdir(this.debuggee.folder.path)).filter((each) => each.endsWith('.url'))) {
      const file = path.join(this.debuggee.folder.path, name);
      const url = await readFile(file, 'utf8');
      await rm(file);
      // A process may have been killed since it wrote.
      const connection =
        loopbackUrl.test(url) && (await InspectorConnection.open(url, this.debuggee.launcher).catch(() => undefined));
      if (!connection) continue;
      const nodeProcess: NodeProcess = new NodeProcess(parseInt(name, 10), connection, this.debuggee, {
        breakpoints: this.host.breakpoints,
        wantsEntry: () => this.pid === undefined,
        stopped: (stop) => {
          this.stops.push({ nodeProcess, stop });
          if (this.stops.length === 1) this.showStop();
        },
      });
      this.processes.add(nodeProcess);
      void connection.closed.then(() => this.forget(nodeProcess));
      nodeProcess.start().catch((error: unknown) => nodeProcess.giveUp(error));
    }
  }

  private forget(nodeProcess: NodeProcess): void {
    this.processes.delete(nodeProcess);
    const wasShown = this.stops[0]?.nodeProcess === nodeProcess;
    this.stops = this.stops.filter((each) => each.nodeProcess !== nodeProcess);
    if (!wasShown) return;
    this.host.resumed();
    this.showStop();
  }
}
