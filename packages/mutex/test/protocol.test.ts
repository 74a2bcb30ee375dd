import { createEventBus } from "@earendil-works/pi-coding-agent";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { createWorkflowMutex } from "../src/index.ts";

const CHANNEL = "workflow:mutex:v1";
const GROUP = "agent-workflow";
const session = {};

function join(bus, bound = session) {
  const mutex = createWorkflowMutex(bus);
  mutex.bind(bound);
  return mutex;
}

function ask(bus, fields = {}) {
  const message = { session, group: GROUP, busy: false, ...fields };
  bus.emit(CHANNEL, message);
  return message.busy;
}

/** Pi's bus hides what a listener throws or returns. This one shows both. */
function bareBus() {
  const listeners = [];
  return {
    on: (_channel, listener) => listeners.push(listener),
    emit: (_channel, message) => listeners.map((listener) => listener(message)),
  };
}

test("with no holder it acquires, asking with a new three-field message each time", () => {
  const bus = createEventBus();
  const seen = [];
  bus.on(CHANNEL, (message) => seen.push(message));
  const mutex = join(bus);
  mutex.acquire().release();
  expect(mutex.acquire().held).toBe(true);
  expect(seen).toStrictEqual(Array(2).fill({ session, group: GROUP, busy: false }));
  expect(seen[0]).not.toBe(seen[1]);
  expect(seen[0].session).toBe(session);
});

test("a holder answers busy until it releases, and is refused a second lease", () => {
  const bus = createEventBus();
  const mutex = join(bus);
  expect(ask(bus)).toBe(false);
  const lease = mutex.acquire();
  expect(ask(bus)).toBe(true);
  expect(ask(bus, { extra: "means nothing" })).toBe(true);
  expect(mutex.acquire()).toBeUndefined();
  expect(lease.held).toBe(true);
  lease.release();
  expect([lease.held, ask(bus)]).toEqual([false, false]);
});

test.each([{ session: {} }, { session: undefined }, { group: "other" }, { group: "Agent-Workflow" }])(
  "a holder is silent about %o",
  (fields) => {
    const bus = createEventBus();
    join(bus).acquire();
    expect(ask(bus, fields)).toBe(false);
  },
);

test("as a later listener it never turns busy off", () => {
  const bus = createEventBus();
  join(bus).acquire();
  join(bus);
  join(bus, {}).acquire();
  createWorkflowMutex(bus);
  expect(ask(bus)).toBe(true);
});

test("malformed messages neither throw nor change anything", () => {
  const bus = bareBus();
  const lease = join(bus).acquire();
  const fields = { session, group: GROUP, busy: false };
  const revoked = Proxy.revocable({}, {});
  revoked.revoke();
  const disguised = [Object.assign([], fields), Object.assign(() => {}, fields), Object.freeze({ ...fields })];
  const throwing = Object.defineProperty({ ...fields }, "group", { get: () => expect.unreachable() });
  for (const message of [undefined, null, 1, "busy", {}, revoked.proxy, throwing, ...disguised]) {
    expect(bus.emit(CHANNEL, message)).toEqual([undefined]);
  }
  expect(disguised.map(({ busy }) => busy)).toEqual([false, false, false]);
  for (const busy of [0, "", "false", null, undefined]) expect(ask(bus, { busy })).toBe(busy);
  expect([lease.held, ask(bus)]).toEqual([true, true]);
});

test.each([
  ["changes the session", (message) => Object.assign(message, { session: {} })],
  ["changes the group", (message) => Object.assign(message, { group: "other" })],
  ["makes busy merely falsy", (message) => Object.assign(message, { busy: 0 })],
  ["deletes busy", (message) => delete message.busy],
  [
    "plants a throwing getter",
    (message) => Object.defineProperty(message, "busy", { get: () => expect.unreachable() }),
  ],
  ["makes emit throw", () => expect.unreachable()],
])("a listener that %s causes a refusal", (_name, meddle) => {
  const bus = bareBus();
  const mutex = join(bus);
  const pending = [meddle];
  bus.on(CHANNEL, (message) => pending.pop()?.(message));
  expect(mutex.acquire()).toBeUndefined();
  expect(mutex.acquire().held).toBe(true);
});

test.each([
  ["unbinds", (mutex) => mutex.unbind(), false],
  ["binds another session", (mutex) => mutex.bind({}), false],
  ["leaves and comes back", (mutex) => [mutex.unbind(), mutex.bind(session)], false],
  ["acquires and releases", (mutex) => mutex.acquire().release(), false],
  ["acquires", (mutex) => mutex.acquire(), true],
])("an asker is refused when a listener re-enters and %s", (_name, reenter, busyAfterwards) => {
  const bus = bareBus();
  const mutex = join(bus);
  const pending = [reenter];
  bus.on(CHANNEL, () => pending.pop()?.(mutex));
  expect(mutex.acquire()).toBeUndefined();
  expect(ask(bus)).toBe(busyAfterwards);
});

test("a stale release leaves the newer owner in place", () => {
  const bus = createEventBus();
  const mutex = join(bus);
  const old = mutex.acquire();
  old.release();
  const current = mutex.acquire();
  old.release();
  expect([old.held, current.held, ask(bus)]).toEqual([false, true, true]);
});

test("a lease lasts as long as its binding", () => {
  const bus = createEventBus();
  const mutex = createWorkflowMutex(bus);
  expect(mutex.acquire()).toBeUndefined();
  mutex.bind(session);
  const first = mutex.acquire();
  mutex.bind(session);
  expect(first.held).toBe(true);
  mutex.bind({});
  mutex.bind(session);
  expect([first.held, ask(bus)]).toEqual([false, false]);
  const second = mutex.acquire();
  mutex.unbind();
  expect([second.held, ask(bus), ask(bus, { session: undefined })]).toEqual([false, false, false]);
  expect(mutex.acquire()).toBeUndefined();
});

test("a neighbour on another protocol version is neither asked nor answered", () => {
  const bus = createEventBus();
  const answerBusy = (message) => Object.assign(message, { busy: true });
  const leave = bus.on("workflow:mutex:v2", answerBusy);
  expect(join(bus).acquire().held).toBe(true);
  leave();
  const message = { session, group: GROUP, busy: false };
  bus.emit("workflow:mutex:v2", message);
  expect(message.busy).toBe(false);
});

test("in any order of events, acquiring succeeds exactly when the session has no holder", async () => {
  const step = fc.tuple(fc.constantFrom("bind", "unbind", "acquire", "release"), fc.nat(2), fc.nat(9));
  const property = fc.property(fc.array(step, { minLength: 30, maxLength: 60 }), (steps) => {
    const bus = createEventBus();
    const sessions = [{}, {}];
    const members = [0, 1, 2].map(() => ({ mutex: createWorkflowMutex(bus), session: undefined }));
    const granted = [];
    for (const [action, who, which] of steps) {
      const member = members[who];
      if (action === "release") granted[which % granted.length]?.lease.release();
      else if (action === "acquire") {
        const taken = granted.some(({ lease, session }) => lease.held && session === member.session);
        const lease = member.mutex.acquire();
        expect(lease !== undefined).toBe(member.session !== undefined && !taken);
        if (lease) granted.push({ lease, session: member.session });
      } else {
        member.session = action === "bind" ? sessions[which % 2] : undefined;
        member.mutex[action](member.session);
      }
    }
  });
  await fc.assert(property, { seed: 1 });
});
