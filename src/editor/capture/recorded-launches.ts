import type * as vscode from 'vscode';
import { launchEnvironment, launchSchema, startsPythonOrNode, type Launch } from '../recipes/launch-configuration';
import { RecordedServer } from './recorded-server';

type Configuration = vscode.DebugConfiguration & {
  readonly tracefix?: { readonly id?: number; readonly env?: Launch['env'] };
};

/** A session's launch as the user wrote it, without the probes' variables. */
export function launchOf(configuration: Configuration): Launch | undefined {
  const { tracefix } = configuration;
  return launchSchema.safeParse(tracefix ? { ...configuration, env: tracefix.env } : configuration).data;
}

/** Gives the Python and Node programs that F5 starts the probes which record a server's requests. */
export class RecordedLaunches {
  private readonly servers = new Map<number, RecordedServer>();
  private lastId = 0;

  /** That of the newest launch, which may print to a terminal and not to its session. */
  get latest(): RecordedServer | undefined {
    return this.servers.get(this.lastId);
  }

  withProbes(configuration: Configuration, folder = ''): Configuration {
    const launch = launchOf(configuration);
    if (!launch || !startsPythonOrNode(launch)) return configuration;
    const given = Object.entries(launchEnvironment(launch, folder)).map(
      ([name, value]) => [name, value ?? undefined] as const,
    );
    const server = new RecordedServer();
    this.servers.set(++this.lastId, server);
    const variables = server.recorder.variablesFor(
      { ...process.env, ...Object.fromEntries(given) },
      launch.runtimeArgs,
    );
    return { ...configuration, env: { ...launch.env, ...variables }, tracefix: { id: this.lastId, env: launch.env } };
  }

  serverOf({ tracefix }: Configuration): RecordedServer | undefined {
    return this.servers.get(tracefix?.id ?? 0);
  }

  ended(configuration: Configuration): void {
    void this.serverOf(configuration)?.recorder.close();
    this.servers.delete(configuration.tracefix?.id ?? 0);
  }

  dispose(): void {
    for (const { recorder } of this.servers.values()) void recorder.close();
  }
}
