import path from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import type { TraceMap } from '@jridgewell/trace-mapping';
import { findProjectFile, readProjectFile, textOrEmpty } from '../../files/read';
import { nearestOriginal, parseSourceMap } from '../../context/paths/map-lookup';
import { toOriginalSource } from '../../context/paths/original-source';
import { hasSourceMap } from '../../context/paths/source-map';
import type { Project } from '../../system/project';
import { remember } from '../../system/remember';
import type { SnapshotPlace } from './snapshots';

export interface SourcePlace {
  readonly path: string;
  readonly line: number;
}

/** Finds where in the user's source a frame of the copy was. */
export class SourcePlaces {
  private readonly project: Project;
  private readonly maps = new Map<string, Promise<TraceMap | undefined>>();
  private readonly places = new Map<string, Promise<SourcePlace | undefined>>();

  constructor(
    root: string,
    private readonly reports: string,
  ) {
    this.project = { root, overlay: new Map() };
  }

  textOf(file: string): Promise<string | undefined> {
    return readProjectFile(this.project, file);
  }

  /** Undefined outside the project, and in a helper that a compiler added. */
  placeOf(frame: SnapshotPlace): Promise<SourcePlace | undefined> {
    return remember(this.places, [frame.file, frame.map, frame.line, frame.column].join(), () => this.find(frame));
  }

  private async find({ file, line, column = 1, map: mapFile }: SnapshotPlace): Promise<SourcePlace | undefined> {
    const { project } = this;
    const own = await findProjectFile(project, file);
    if (!own) return undefined;
    const map = mapFile && (await remember(this.maps, mapFile, () => this.readMap(mapFile, file)));
    if (map) {
      const found = nearestOriginal(map, { line, column: column - 1 });
      if (found.source === null) return undefined;
      const source = found.source.startsWith('file:') && (await findProjectFile(project, fileURLToPath(found.source)));
      if (source || !(await hasSourceMap(project, own))) return { path: source || own, line: found.line };
    }
    if (!(await hasSourceMap(project, own))) return { path: own, line };
    const place = { project, path: own, line, column, notes: [] };
    const original = await toOriginalSource(place, { file, line, column, library: false });
    return { path: original.path, line: original.line };
  }

  private async readMap(mapFile: string, script: string): Promise<TraceMap | undefined> {
    return parseSourceMap(await textOrEmpty(path.join(this.reports, mapFile)), pathToFileURL(script).href);
  }
}
