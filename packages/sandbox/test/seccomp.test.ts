import { describe, expect, it } from "vitest";
import { seccompFilter } from "../src/seccomp.ts";

/** Evaluates the filter as the kernel would, so that the other architecture's is checked on any machine. */
function verdict(filter, architecture, call, ...args) {
  const data = Buffer.alloc(64);
  data.writeUInt32LE(call, 0);
  data.writeUInt32LE(architecture, 4);
  for (const [index, value] of args.entries()) data.writeUInt32LE(value, 16 + 8 * index);
  for (let at = 0, accumulator = 0; ; at += 8) {
    const [code, operand] = [filter.readUInt16LE(at), filter.readUInt32LE(at + 4)];
    if (code === 0x06) return { 2147418112: "allow", 327681: "EPERM" }[operand];
    if (code === 0x20) accumulator = data.readUInt32LE(operand);
    else if (code === 0x54) accumulator &= operand;
    else at += 8 * filter[at + ({ 21: accumulator === operand, 53: accumulator >= operand }[code] ? 2 : 3)];
  }
}

describe.each([
  { name: "x64", own: 0xc000003e, compat: 0x40000003, socket: 41, pair: 53, keyctl: 250, read: 0 },
  { name: "arm64", own: 0xc00000b7, compat: 0x40000028, socket: 198, pair: 199, keyctl: 219, read: 63 },
])("the $name filter", ({ name, own, compat, socket, pair, keyctl, read }) => {
  const SOCK_CLOEXEC = 0x80000;
  it.each([
    ["read", "allow", own, read],
    ["an IPv4 socket", "allow", own, socket, 2],
    ["an IPv6 socket", "allow", own, socket, 10],
    ["a netlink socket", "allow", own, socket, 16],
    ["a stream pair", "allow", own, pair, 1, 1 | SOCK_CLOEXEC],
    ["a Unix socket", "EPERM", own, socket, 1],
    ["a socket to the hypervisor", "EPERM", own, socket, 40],
    ["a datagram pair", "EPERM", own, pair, 1, 2 | SOCK_CLOEXEC],
    ["io_uring", "EPERM", own, 425],
    ["keyctl", "EPERM", own, keyctl],
    ["an x32 call", "EPERM", own, 0x40000000 + socket, 2],
    ["a 32-bit call", "EPERM", compat, read],
  ])("answers %s with %s", (what, expected, ...call) => {
    expect(verdict(seccompFilter(name), ...call)).toBe(expected);
    const isUnix = ["a Unix socket", "a datagram pair"].includes(what);
    expect(verdict(seccompFilter(name, true), ...call)).toBe(isUnix ? "allow" : expected);
  });
});

it("has none for an architecture that it does not know", () => {
  expect(seccompFilter("riscv64")).toBeUndefined();
});
