// What one part of the page tells the others: account, unauthorized, reachable, outbox, sources and shown.

const bus = new EventTarget();

export const emit = (name, detail) => bus.dispatchEvent(new CustomEvent(name, { detail }));

export const on = (name, listener, signal) =>
  bus.addEventListener(name, (event) => listener(event.detail), { signal });
