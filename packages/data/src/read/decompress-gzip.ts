import { Inflate } from "pako";
import { throwInputError } from "../errors.js";
import { checkLimit, LIMITS } from "../limits.js";

/** The highest compression ratio that DEFLATE can reach. */
const MAX_COMPRESSION_RATIO = 1032;
/** The fraction of a file that is decompressed to test whether its declared size is plausible. */
const PROBE_FRACTION = 1 / 64;
/** A file's start may compress less well than the rest, so the probe may be 20% short. */
const PROBE_TOLERANCE = 0.8;
/** Input bytes per call. It bounds the output that is produced past `maxSize` to 17 MB. */
const CHUNK_SIZE = 2 ** 14;

/**
 * Decompresses every member of a gzip file into `output`, as far as it fits, and stops once the
 * size exceeds `maxSize`. Returns that size, or NaN if the input is invalid or fails its checksum.
 */
function inflateInto(input: Uint8Array, output: Uint8Array, maxSize: number): number {
  let size = 0;
  let offset = 0;
  while (offset < input.length) {
    const inflater = new Inflate();
    let stream = { avail_in: 0 };
    inflater.onStart = (started) => {
      stream = started;
    };
    inflater.onData = (chunk) => {
      if (size + chunk.length <= output.length) output.set(chunk, size);
      size += chunk.length;
    };
    while (!inflater.ended) {
      const chunk = input.subarray(offset, offset + CHUNK_SIZE);
      inflater.push(chunk, chunk.length === 0);
      offset += chunk.length - stream.avail_in;
      if (size > maxSize) return size;
    }
    if (inflater.err) return NaN;
    // Block devices and tar pad a member with zeros.
    while (input[offset] === 0) offset++;
  }
  return size;
}

/** Reads the ISIZE trailer: the size of the last member modulo 2³², or 0 if that is impossible. */
function readDeclaredSize(input: Uint8Array): number {
  if (input.length < 4) return 0;
  const size = new DataView(input.buffer, input.byteOffset).getUint32(input.length - 4, true);
  return size <= MAX_COMPRESSION_RATIO * input.length ? size : 0;
}

/** Whether the compression ratio at the start of a file extrapolates to about `LIMITS.bytes`. */
function isLikelyOversized(input: Uint8Array): boolean {
  const threshold = PROBE_TOLERANCE * PROBE_FRACTION * LIMITS.bytes;
  const prefix = input.subarray(0, Math.ceil(PROBE_FRACTION * input.length));
  return inflateInto(prefix, new Uint8Array(), threshold) > threshold;
}

/** Decompresses a gzip file, allocating no more than `LIMITS.bytes`. */
export function decompressGzip(name: string, input: Uint8Array): Uint8Array {
  const subject = `${name}, once decompressed,`;
  let capacity = readDeclaredSize(input);
  if (capacity > LIMITS.bytes) {
    // The last bytes of a truncated file are arbitrary, so the declared size alone proves nothing.
    if (isLikelyOversized(input)) checkLimit(subject, "bytes", capacity);
    capacity = 0;
  }
  // If the file is larger than declared, the first pass measures it and the second stores it.
  for (;;) {
    const output = new Uint8Array(capacity);
    const size = inflateInto(input, output, LIMITS.bytes);
    if (Number.isNaN(size))
      throwInputError(name, "it is not a gzip file, or it is cut short or damaged.");
    checkLimit(subject, "bytes", size);
    if (size <= capacity) return output.subarray(0, size);
    capacity = size;
  }
}
