import * as vscode from 'vscode';

export type ReportProgress = (update: { message?: string; increment?: number }) => void;

/** Prompts and notifications would turn [text](command:…) from a server's message into a live link. */
export function defuseLinks(text: string): string {
  return text.replaceAll('](', '] (');
}

/** Runs work under a notification with a Cancel button. Undefined when the user presses it. */
export async function withCancel<T>(
  title: string,
  work: (signal: AbortSignal, report: ReportProgress) => Promise<T>,
): Promise<T | undefined> {
  const options = { location: vscode.ProgressLocation.Notification, title: defuseLinks(title), cancellable: true };
  return vscode.window.withProgress(options, async (progress, token) => {
    const controller = new AbortController();
    const listener = token.onCancellationRequested(() => controller.abort());
    try {
      return await work(controller.signal, ({ message, increment }) =>
        progress.report({ message: message && defuseLinks(message), increment }),
      );
    } catch (error) {
      if (controller.signal.aborted) return undefined;
      throw error;
    } finally {
      listener.dispose();
    }
  });
}
