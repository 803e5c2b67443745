// Filters of system calls, in the classic BPF that bubblewrap's --seccomp takes.
import { constants } from "node:os";

/** Refuses a call, always or for some values of one argument. */
export interface Ban {
  call: keyof (typeof PROCESSORS)[number]["calls"];
  error: number;
  when?: { argument: number; hasBit: number } | { argument: number; equals: number };
}

/** Linux's numbers, whichever system builds the filter. */
export const [NOT_PERMITTED, NO_SUCH_CALL] = [constants.errno.EPERM, 38];

/** x86-64 and ARM64, by the kernel's code for each. Any other kind of program can make no call. */
const PROCESSORS = [
  {
    code: 0xc000003e,
    calls: {
      ...{ ioctl: 16, clone: 56, keyctl: 250, unshare: 272, seccomp: 317 },
      ...{ memfd_create: 319, io_uring_setup: 425, clone3: 435 },
    },
  },
  {
    code: 0xc00000b7,
    calls: {
      ...{ ioctl: 29, clone: 220, keyctl: 219, unshare: 97, seccomp: 277 },
      ...{ memfd_create: 279, io_uring_setup: 425, clone3: 435 },
    },
  },
];
/** Marks the calls of x86-64's second, 32-bit interface, which have other numbers. */
const X32 = 0x40000000;

const [LOAD, IF_EQUAL, IF_BIT, RETURN] = [0x20, 0x15, 0x45, 0x06];
const [ALLOW, FAIL_WITH] = [0x7fff0000, 0x00050000];
/** Where the kernel puts what a filter may look at. */
const OFFSETS = { call: 0, processor: 4, arguments: 16 };

/** A test goes on to the next instruction if it holds, and otherwise skips some. */
type Instruction = [operation: number, operand: number, skipped?: number];

export function compileFilter(bans: Ban[]): Buffer {
  const refuse = (error: number): Instruction[] => [[RETURN, FAIL_WITH | error]];
  const program = PROCESSORS.flatMap(({ code, calls }) =>
    onlyIf(OFFSETS.processor, IF_EQUAL, code, [
      ...onlyIf(OFFSETS.call, IF_BIT, X32, refuse(NO_SUCH_CALL)),
      ...bans.flatMap(({ call, error, when }) =>
        onlyIf(OFFSETS.call, IF_EQUAL, calls[call], forArgument(when, refuse(error))),
      ),
      [RETURN, ALLOW],
    ]),
  );
  return Buffer.concat([...program, ...refuse(NO_SUCH_CALL)].map(encode));
}

function forArgument(when: Ban["when"], then: Instruction[]): Instruction[] {
  if (!when) return then;
  const offset = OFFSETS.arguments + 8 * when.argument;
  return "hasBit" in when
    ? onlyIf(offset, IF_BIT, when.hasBit, then)
    : onlyIf(offset, IF_EQUAL, when.equals, then);
}

function onlyIf(offset: number, test: number, value: number, then: Instruction[]): Instruction[] {
  return [[LOAD, offset], [test, value, then.length], ...then];
}

function encode([operation, operand, skipped = 0]: Instruction): Buffer {
  const bytes = Buffer.alloc(8);
  bytes.writeUInt16LE(operation, 0);
  bytes.writeUInt8(skipped, 3);
  bytes.writeUInt32LE(operand, 4);
  return bytes;
}
