export const confidences = ['exploring', 'low', 'medium', 'high', 'certain'] as const;
export type Confidence = (typeof confidences)[number];

export const stepKinds = ['action', 'finding', 'attempt', 'question', 'backtrack', 'opinion'] as const;

/** One entry of an investigation's timeline. Its text is redacted. */
export interface Step {
  /** From 1. */
  readonly number: number;
  readonly kind: (typeof stepKinds)[number];
  readonly title: string;
  /** Plain text: what a tool gave, what was found, the user's answer. */
  readonly detail: string;
  /** The code that it checked or rests on, by project path. */
  readonly places: readonly { readonly path: string; readonly line?: number }[];
  readonly methods?: readonly string[];
  readonly hypothesis?: string;
  readonly confidence?: Confidence;
  /** A later step went back to before this one. */
  readonly withdrawn?: boolean;
}
