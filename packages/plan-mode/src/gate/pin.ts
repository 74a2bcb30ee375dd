/**
 * Pi runs other extensions' handlers after ours, on the same object. This sets one argument and sends each later
 * assignment to it through `readmit`, which returns what is to run instead, or throws to stop the call.
 */
export function pin(input: object, key: string, value: unknown, readmit: (changed: unknown) => unknown): void {
  let current = value;
  Object.defineProperty(input, key, {
    enumerable: true,
    configurable: false,
    get: () => current,
    set(changed: unknown) {
      if (changed !== current) current = readmit(changed);
    },
  });
}
