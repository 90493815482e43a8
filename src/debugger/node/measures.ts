import { createWriteStream } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { finished } from 'node:stream/promises';
import * as z from 'zod';
import type { Profile } from '../../system/profile';
import { baselineSnapshot, metricsSchema, profileLost, type Measures, type PerformanceMetrics } from '../measures';
import { growthBetween } from '../profiles/growth';
import { profileFile } from '../profiles/profile-files';
import { summarizeSamples, type Measured } from '../profiles/rows';
import { readCpuProfile, readHeapProfile } from '../profiles/v8-profiles';
import { evaluationSchema } from './protocol';
import type { NodeProcess } from './process';

const profileSchema = z.object({ profile: z.looseObject({}) });
const readMetrics = `({
  uptimeMs: process.uptime() * 1000,
  cpuUserMs: process.cpuUsage().user / 1000,
  cpuSystemMs: process.cpuUsage().system / 1000,
  residentBytes: process.memoryUsage.rss(),
  heapUsedBytes: process.memoryUsage().heapUsed,
  details: {
    heapTotalBytes: process.memoryUsage().heapTotal,
    externalBytes: process.memoryUsage().external,
    activeResources: process.getActiveResourcesInfo().length,
  },
})`;

export class NodeMeasures implements Measures {
  private finishCpuProfile: (() => Promise<unknown>) | undefined;
  private readonly lastHeaps = new WeakMap<NodeProcess, Measured[]>();

  constructor(
    private readonly root: string,
    private readonly current: () => NodeProcess,
  ) {}

  async startCpuProfile(): Promise<void> {
    const nodeProcess = this.current();
    await nodeProcess.send('Profiler.enable');
    await nodeProcess.send('Profiler.start');
    let reply: Promise<unknown> | undefined;
    this.finishCpuProfile = nodeProcess.beforeExit = () => (reply ??= nodeProcess.send('Profiler.stop'));
  }

  async stopCpuProfile(): Promise<Profile> {
    const reply = await this.finishCpuProfile?.().catch(() => undefined);
    if (!reply) throw profileLost();
    const { profile } = profileSchema.parse(reply);
    const savedFile = profileFile('cpuprofile');
    await writeFile(savedFile, JSON.stringify(profile));
    const { measured, activeMs } = readCpuProfile(profile, this.root);
    return { ...(await summarizeSamples('cpu', measured, activeMs, this.root)), savedFile };
  }

  async takeHeapSnapshot(): Promise<Profile> {
    const nodeProcess = this.current();
    const savedFile = profileFile('heapsnapshot');
    const stream = createWriteStream(savedFile, { mode: 0o600 });
    const written = finished(stream);
    nodeProcess.connection.on('HeapProfiler.addHeapSnapshotChunk', (event) => {
      stream.write(z.object({ chunk: z.string() }).parse(event).chunk);
    });
    await Promise.all([nodeProcess.send('HeapProfiler.takeHeapSnapshot').finally(() => stream.end()), written]);
    // A snapshot says what is held, and only sampling says which line allocated it.
    const earlier = this.lastHeaps.get(nodeProcess);
    if (!earlier) {
      await nodeProcess.send('HeapProfiler.startSampling', { samplingInterval: 4096 });
      this.lastHeaps.set(nodeProcess, []);
      return baselineSnapshot(savedFile);
    }
    const { profile } = profileSchema.parse(await nodeProcess.send('HeapProfiler.getSamplingProfile'));
    const later = readHeapProfile(profile, this.root);
    this.lastHeaps.set(nodeProcess, later);
    return { ...(await summarizeSamples('memory', growthBetween(earlier, later), 0, this.root)), savedFile };
  }

  async metrics(): Promise<PerformanceMetrics> {
    const request = { expression: readMetrics, returnByValue: true, disableBreaks: true };
    return metricsSchema.parse(
      evaluationSchema.parse(await this.current().send('Runtime.evaluate', request)).result.value,
    );
  }
}
