// What the history says of a failure, as every host shows it. All of its text is redacted.

interface Origin {
  /** The full hash, or null for work that is not committed. */
  readonly commit: string | null;
  readonly subject: string;
}

/** The change before which the command passed, and after which it fails as it does now. */
export interface IntroducedBy extends Origin {
  /** The project paths of the hunks that matter. */
  readonly files: readonly string[];
  /** Those hunks, as they were made. */
  readonly diff: string;
}

/** The latest change of version of a package in the trace. No run has shown that it is the cause. */
export interface PackageChange extends Origin {
  readonly package: string;
  readonly from: string;
  readonly to: string;
  /** The lock file or manifest that names the versions. */
  readonly file: string;
  readonly installed: string | null;
  /** What the installed version's source or changelog says of the names in the failure. */
  readonly deprecation: string | null;
}

export interface WhatChanged {
  readonly introducedBy?: IntroducedBy;
  readonly packageChanges?: readonly PackageChange[];
  /** Set when the history was not searched, since that takes about this long or touches something real. */
  readonly bisectSeconds?: number;
}

export const nothingPasses = 'No earlier version was found on which the command passes.';

function describeOrigin({ commit, subject }: Origin): string {
  return commit ? `commit ${commit.slice(0, 7)} ("${subject}")` : 'your uncommitted changes';
}

export function describeIntroduction(origin: Origin): string {
  return `The failure came in with ${describeOrigin(origin)}.`;
}

export function describePackageChange(change: PackageChange): string {
  const { package: name, from, to, file, installed } = change;
  const differs = installed && installed !== to ? ` Version ${installed} is installed.` : '';
  return `In ${file}, ${name} went from ${from} to ${to} with ${describeOrigin(change)}.${differs}`;
}

export function describeBisectOffer(seconds: number): string {
  const time = seconds < 90 ? `${Math.max(5, Math.round(seconds / 5) * 5)} s` : `${Math.round(seconds / 60)} min`;
  return `If this worked before, Tracefix can find the change that broke it, by running the command on earlier commits. That takes about ${time}.`;
}

/** One sentence for each finding. */
export function describeWhatChanged({ introducedBy, packageChanges = [] }: WhatChanged): string[] {
  return [...(introducedBy ? [describeIntroduction(introducedBy)] : []), ...packageChanges.map(describePackageChange)];
}
