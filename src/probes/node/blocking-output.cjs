// Node queues what a full pipe does not take, and loses the queue and its own report of a crash when it exits. A terminal
// makes it wait, and so does this.
'use strict';

for (const name of ['stdout', 'stderr']) {
  const descriptor = Object.getOwnPropertyDescriptor(process, name);
  const open = descriptor?.get;
  if (!open || !descriptor.configurable) continue;
  let isBlocking = false;
  Object.defineProperty(process, name, {
    ...descriptor,
    // Opening a stream takes time, so that is left to the program.
    get() {
      const stream = open.call(process);
      if (!isBlocking) stream._handle?.setBlocking?.(true);
      isBlocking = true;
      return stream;
    },
  });
}
