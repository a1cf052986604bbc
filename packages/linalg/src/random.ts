import { range } from "./vectors.js";

/** MT19937's degree of recurrence n and middle offset m (Matsumoto and Nishimura, 1998). */
const STATE_LENGTH = 624;
const MIDDLE_OFFSET = 397;

/**
 * The Mersenne Twister MT19937. Distinct safe integers give distinct streams, and
 * a seed in [0, 2³²) gives the standard stream.
 */
export class MersenneTwister {
  readonly #state = new Int32Array(STATE_LENGTH);
  #index = 0;

  constructor(seed = 0) {
    const state = this.#state;
    state[0] = seed;
    for (let i = 1; i < STATE_LENGTH; i++) {
      state[i] = Math.imul(1812433253, state[i - 1] ^ (state[i - 1] >>> 30)) + i;
      // Word 1 determines the seed's low 32 bits, and word 2 then determines the others.
      if (i === 2) state[i] ^= Math.floor(seed / 2 ** 32);
    }
  }

  /** Advances the recurrence by one word, and returns that word tempered, in [0, 2³²). */
  drawUint32(): number {
    const state = this.#state;
    const index = this.#index;
    const next = index + 1 < STATE_LENGTH ? index + 1 : 0;
    const middle =
      index + MIDDLE_OFFSET - (index < STATE_LENGTH - MIDDLE_OFFSET ? 0 : STATE_LENGTH);
    const twistInput = (state[index] & 0x80000000) | (state[next] & 0x7fffffff);
    let word = state[middle] ^ (twistInput >>> 1) ^ (-(twistInput & 1) & 0x9908b0df);
    this.#index = next;
    state[index] = word;
    word ^= word >>> 11;
    word ^= (word << 7) & 0x9d2c5680;
    word ^= (word << 15) & 0xefc60000;
    return (word ^ (word >>> 18)) >>> 0;
  }
}

/** A seeded pseudorandom generator of uniform and normal variates, and of permutations. */
export class Random extends MersenneTwister {
  /** Uniform on the open interval (0, 1), with 32 random bits. */
  uniform(): number {
    return (this.drawUint32() + 0.5) / 2 ** 32;
  }

  /** A uniform integer in `[0, count)`. */
  drawInteger(count: number): number {
    return Math.floor(this.uniform() * count);
  }

  /** A standard normal draw (Box–Muller). */
  normal(): number {
    return Math.sqrt(-2 * Math.log(this.uniform())) * Math.cos(2 * Math.PI * this.uniform());
  }

  /** A 31-bit seed for an independent generator, such as that of one tree in a forest. */
  drawSeed(): number {
    return this.drawUint32() >>> 1;
  }

  /** Samples `size` integers of `[0, count)` without replacement (partial Fisher–Yates shuffle). */
  sample(count: number, size = count): Int32Array {
    const indices = range(count);
    for (let i = 0; i < Math.min(size, count - 1); i++) {
      const j = i + this.drawInteger(count - i);
      const drawn = indices[j];
      indices[j] = indices[i];
      indices[i] = drawn;
    }
    return size < count ? indices.slice(0, size) : indices;
  }
}
