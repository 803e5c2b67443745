// Writes the GGUF format, version 3, in which Ollama takes a model that it cannot convert itself.

const ALIGNMENT = 32;
const VALUE_TYPES = { uint32: 4, int32: 5, float32: 6, bool: 7, string: 8, array: 9 };
const TENSOR_TYPES = { F32: 0, BF16: 30 };

/** A key's value with its type, ready to be written. */
export type Value = Buffer;

export interface Tensor {
  name: string;
  /** Outermost first, as in safetensors. */
  shape: number[];
  type: keyof typeof TENSOR_TYPES;
  read(): Promise<Buffer>;
}

export const value = {
  whole: (it: number): Value => typed("uint32", uint32(it)),
  real: (it: number): Value => typed("float32", float32(it)),
  flag: (it: boolean): Value => typed("bool", Buffer.of(Number(it))),
  text: (it: string): Value => typed("string", text(it)),
  texts: (list: string[]): Value => array("string", list.map(text)),
  reals: (list: number[]): Value => array("float32", list.map(float32)),
  codes: (list: number[]): Value => array("int32", list.map(uint32)),
};

/** The file, piece by piece. Only one tensor is in memory at a time. */
export async function* writeGguf(
  metadata: Record<string, Value>,
  tensors: Tensor[],
): AsyncGenerator<Buffer> {
  const entries = Object.entries(metadata);
  const head = [Buffer.from("GGUF"), uint32(3), uint64(tensors.length), uint64(entries.length)];
  for (const [key, it] of entries) head.push(text(key), it);
  let offset = 0;
  for (const { name, shape, type } of tensors) {
    head.push(text(name), uint32(shape.length), ...shape.toReversed().map(uint64));
    head.push(uint32(TENSOR_TYPES[type]), uint64(offset));
    const bytes = shape.reduce((product, size) => product * size, type === "F32" ? 4 : 2);
    offset += bytes + padding(bytes).length;
  }
  yield* aligned(Buffer.concat(head));
  for (const tensor of tensors) yield* aligned(await tensor.read());
}

function aligned(bytes: Buffer): Buffer[] {
  return [bytes, padding(bytes.length)];
}

function padding(length: number): Buffer {
  return Buffer.alloc((ALIGNMENT - (length % ALIGNMENT)) % ALIGNMENT);
}

function typed(type: keyof typeof VALUE_TYPES, bytes: Buffer): Buffer {
  return Buffer.concat([uint32(VALUE_TYPES[type]), bytes]);
}

function array(type: keyof typeof VALUE_TYPES, items: Buffer[]): Buffer {
  return typed("array", Buffer.concat([uint32(VALUE_TYPES[type]), uint64(items.length), ...items]));
}

function text(it: string): Buffer {
  return Buffer.concat([uint64(Buffer.byteLength(it)), Buffer.from(it)]);
}

function uint32(it: number): Buffer {
  return Buffer.from(Uint32Array.of(it).buffer);
}

function float32(it: number): Buffer {
  return Buffer.from(Float32Array.of(it).buffer);
}

function uint64(it: number): Buffer {
  return Buffer.from(BigUint64Array.of(BigInt(it)).buffer);
}
