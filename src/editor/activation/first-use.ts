import { setImmediate } from 'node:timers/promises';

/** Something that is loaded when it is first needed. Events that arrive meanwhile wait, and keep their order. */
export class FirstUse<Value> {
  /** Set once it is loaded and has had every event that waited. */
  ready: Value | undefined;
  private loading: Promise<Value> | undefined;
  private readonly waiting: ((value: Value) => void)[] = [];

  constructor(
    private readonly load: () => Promise<Value>,
    private readonly onError: (error: unknown) => void,
  ) {}

  get(): Promise<Value> {
    return (this.loading ??= this.loadAndCatchUp());
  }

  send(event: (value: Value) => void): void {
    if (this.ready) return event(this.ready);
    this.waiting.push(event);
    this.get().catch((error: unknown) => {
      this.waiting.length = 0;
      this.onError(error);
    });
  }

  /** For an event that means nothing unless another came before it. */
  sendIfUsed(event: (value: Value) => void): void {
    if (this.loading) this.send(event);
  }

  private async loadAndCatchUp(): Promise<Value> {
    const value = await this.load();
    for (let event; (event = this.waiting.shift());) {
      try {
        event(value);
      } catch (error) {
        this.onError(error);
      }
      // Each event had a turn of its own when it came, in which its promises could settle.
      await setImmediate();
    }
    return (this.ready = value);
  }
}
