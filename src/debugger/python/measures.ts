import { mkdir, mkdtemp, readFile } from 'node:fs/promises';
import path from 'node:path';
import type { Profile } from '../../system/profile';
import { baselineSnapshot, metricsSchema, profileLost, type Measures, type PerformanceMetrics } from '../measures';
import { readProfile } from '../profiles/read-profile';
import { probeCall } from './launch';

/** The probe answers in files within the session's folder, since debugpy cuts long results. */
export class PythonMeasures implements Measures {
  private cpuFolder = '';
  private hasBaseline = false;

  constructor(
    private readonly folder: string,
    private readonly root: string,
    private readonly run: (expression: string) => Promise<unknown>,
  ) {}

  async startCpuProfile(): Promise<void> {
    this.cpuFolder = await mkdtemp(path.join(this.folder, 'cpu-'));
    await this.run(probeCall('measures', 'start_cpu', this.cpuFolder, this.root));
  }

  async stopCpuProfile(): Promise<Profile> {
    // A program that has ended wrote the profile on its way out.
    await this.run(probeCall('measures', 'stop_cpu')).catch(() => undefined);
    return readProfile(this.cpuFolder, { kind: 'cpu', root: this.root }).catch(() => Promise.reject(profileLost()));
  }

  async takeHeapSnapshot(): Promise<Profile> {
    const folder = path.join(this.folder, 'memory');
    await mkdir(folder, { recursive: true });
    await this.run(probeCall('measures', 'snapshot_memory', folder, this.root));
    const profile = await readProfile(folder, { kind: 'memory', root: this.root, sinceLastSnapshot: true });
    const isFirst = !this.hasBaseline;
    this.hasBaseline = true;
    return isFirst ? baselineSnapshot(profile.savedFile) : profile;
  }

  async metrics(): Promise<PerformanceMetrics> {
    const file = path.join(await mkdtemp(path.join(this.folder, 'metrics-')), 'metrics.json');
    await this.run(probeCall('measures', 'write_metrics', file));
    return metricsSchema.parse(JSON.parse(await readFile(file, 'utf8')));
  }
}
