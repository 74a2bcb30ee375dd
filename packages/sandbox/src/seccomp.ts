/** From the kernel's `audit.h` and each architecture's `unistd.h`. Both are little-endian. */
const ARCHITECTURES: Partial<Record<string, Architecture>> = {
  x64: { audit: 0xc000003e, socket: 41, socketpair: 53, keyring: [248, 249, 250] },
  arm64: { audit: 0xc00000b7, socket: 198, socketpair: 199, keyring: [217, 218, 219] },
};

interface Architecture {
  audit: number;
  socket: number;
  socketpair: number;
  /** `add_key`, `request_key` and `keyctl`: the session's keys are shared with the host. */
  keyring: readonly number[];
}

type Instruction = readonly [code: number, skipIfTrue: number, skipIfFalse: number, operand: number];

const IO_URING_SETUP = 425;
const FIRST_X32_CALL = 0x40000000;
const [AF_UNIX, AF_INET, AF_INET6, AF_NETLINK] = [1, 2, 10, 16];
const [SOCK_STREAM, SOCK_SEQPACKET, SOCK_TYPE_MASK] = [1, 5, 0xf];
/** Offsets in `struct seccomp_data`. */
const [CALL, ARCHITECTURE, FIRST_ARGUMENT, SECOND_ARGUMENT] = [0, 4, 16, 24];

const ALLOW: Instruction = [0x06, 0, 0, 0x7fff0000];
const EPERM: Instruction = [0x06, 0, 0, 0x00050001];
const load = (offset: number): Instruction => [0x20, 0, 0, offset];
const mask = (bits: number): Instruction => [0x54, 0, 0, bits];
const ifEqual = (value: number, ...then: Instruction[]): Instruction[] => [[0x15, 0, then.length, value], ...then];
const unlessEqual = (value: number, then: Instruction): Instruction[] => [[0x15, 1, 0, value], then];
const ifAtLeast = (value: number, then: Instruction): Instruction[] => [[0x35, 0, 1, value], then];
const allowOnly = (...values: number[]) => [...values.flatMap((value) => ifEqual(value, ALLOW)), EPERM];

/**
 * A classic BPF program that closes what namespaces leave open. A Unix socket is reached by its file, even on a
 * read-only mount; so is one addressed from a datagram pair; and io_uring opens sockets without a system call.
 * `unixSockets` leaves the first two open, for a sandbox in which no socket of the host has a file.
 */
export function seccompFilter(architecture: string, unixSockets = false): Buffer | undefined {
  const calls = ARCHITECTURES[architecture];
  if (!calls) return undefined;
  const program = [
    load(ARCHITECTURE),
    ...unlessEqual(calls.audit, EPERM),
    load(CALL),
    ...ifAtLeast(FIRST_X32_CALL, EPERM),
    ...[IO_URING_SETUP, ...calls.keyring].flatMap((call) => ifEqual(call, EPERM)),
    ...(unixSockets
      ? [calls.socket, calls.socketpair].flatMap((call) =>
          ifEqual(call, load(FIRST_ARGUMENT), ...ifEqual(AF_UNIX, ALLOW), load(CALL)),
        )
      : []),
    ...ifEqual(calls.socket, load(FIRST_ARGUMENT), ...allowOnly(AF_INET, AF_INET6, AF_NETLINK)),
    ...ifEqual(
      calls.socketpair,
      load(SECOND_ARGUMENT),
      mask(SOCK_TYPE_MASK),
      ...allowOnly(SOCK_STREAM, SOCK_SEQPACKET),
    ),
    ALLOW,
  ];
  return Buffer.concat(program.map(encode));
}

function encode([code, skipIfTrue, skipIfFalse, operand]: Instruction): Buffer {
  const bytes = Buffer.from([code, 0, skipIfTrue, skipIfFalse, 0, 0, 0, 0]);
  bytes.writeUInt32LE(operand, 4);
  return bytes;
}
