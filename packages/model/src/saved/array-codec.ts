// Lossless encodings of typed arrays as JSON data.
import { ARRAY_TYPES } from "./snapshot.js";

type ArrayTag = keyof typeof ARRAY_TYPES;
type TypedArray = InstanceType<(typeof ARRAY_TYPES)[ArrayTag]>;

/** A saved array. Its `base64` holds the values, or with `indices`, only the distinct ones. */
interface StoredArray {
  $: ArrayTag;
  base64: string;
  /** The type of the values in `base64`, if it is narrower than the array's. */
  storedAs?: ArrayTag;
  /** Each value's index into the distinct values, packed into as few bits as those need. */
  indices?: string;
  length?: number;
}

/** A shorter array gains less from another encoding than its extra fields take. */
const MIN_PACKED_LENGTH = 32;
/** The largest dictionary. Its indices span at most three bytes. */
const MAX_DISTINCT_VALUES = 2 ** 16;

const countIndexBits = (distinctCount: number): number =>
  Math.max(1, 32 - Math.clz32(distinctCount - 1));

function encodePlain(tag: ArrayTag, values: TypedArray, mayNarrow: boolean): StoredArray {
  const isSingle = mayNarrow && tag === "f64" && values.every((x) => Math.fround(x) === x);
  const { buffer, byteOffset, byteLength } = isSingle ? Float32Array.from(values) : values;
  const base64 = new Uint8Array(buffer, byteOffset, byteLength).toBase64();
  return isSingle ? { $: tag, storedAs: "f32", base64 } : { $: tag, base64 };
}

/** Encodes `values` by a dictionary, unless there are too many distinct ones. */
function encodeByDictionary(tag: ArrayTag, values: TypedArray): StoredArray | undefined {
  const dictionary = new Map<number, number>();
  const indices = new Uint16Array(values.length);
  for (let i = 0; i < values.length; i++) {
    indices[i] = dictionary.getOrInsert(values[i], dictionary.size);
    // A map does not distinguish −0 from 0.
    if (dictionary.size > MAX_DISTINCT_VALUES || Object.is(values[i], -0)) return undefined;
  }
  const bitCount = countIndexBits(dictionary.size);
  const bytes = new Uint8Array(Math.ceil((values.length * bitCount) / 8));
  for (let i = 0; i < values.length; i++) {
    let byte = Math.floor((i * bitCount) / 8);
    for (let bits = indices[i] << ((i * bitCount) % 8); bits > 0; bits >>= 8) bytes[byte++] |= bits;
  }
  const distinct = new ARRAY_TYPES[tag]([...dictionary.keys()]);
  return { ...encodePlain(tag, distinct, true), indices: bytes.toBase64(), length: values.length };
}

/** Returns the shortest encoding of `values`, whose type has the given `tag`. */
export function encodeArray(tag: ArrayTag, values: TypedArray): StoredArray {
  const isLong = values.length >= MIN_PACKED_LENGTH;
  const plain = encodePlain(tag, values, isLong);
  const packed = isLong ? encodeByDictionary(tag, values) : undefined;
  const packedLength = packed ? packed.base64.length + (packed.indices as string).length : Infinity;
  return packed && packedLength + MIN_PACKED_LENGTH < plain.base64.length ? packed : plain;
}

/** The inverse of {@link encodeArray}. */
export function decodeArray({
  $: tag,
  base64,
  storedAs,
  indices,
  length = 0,
}: StoredArray): TypedArray {
  const { buffer } = Uint8Array.fromBase64(base64);
  const Type = ARRAY_TYPES[tag];
  const distinct = storedAs === "f32" ? new Type(new Float32Array(buffer)) : new Type(buffer);
  if (indices === undefined) return distinct;
  const bytes = Uint8Array.fromBase64(indices);
  const bitCount = countIndexBits(distinct.length);
  if (bytes.length !== Math.ceil((length * bitCount) / 8))
    throw new Error("an array's indices do not match its length.");
  const values = new Type(length);
  for (let i = 0; i < length; i++) {
    const byte = Math.floor((i * bitCount) / 8);
    const bits = bytes[byte] | ((bytes[byte + 1] ?? 0) << 8) | ((bytes[byte + 2] ?? 0) << 16);
    const index = (bits >> ((i * bitCount) % 8)) & ((1 << bitCount) - 1);
    if (index >= distinct.length) throw new Error("an array's index is out of range.");
    values[i] = distinct[index];
  }
  return values;
}
