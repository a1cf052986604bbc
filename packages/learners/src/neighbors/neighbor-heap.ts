/** Squared distances within this relative difference are tied, so that rounding never breaks a tie. */
const TIE_TOLERANCE = 1e-8;

/** Collects the k points nearest to one query, and all that tie with the k-th. */
export class NeighborHeap {
  /** A point beyond this squared distance is not a neighbor. */
  bound = Infinity;
  /** The first `count` entries are the candidates: points that were within `bound` when added. */
  readonly rows: number[] = [];
  // Fractional initial values make V8 store this array and `#distanceError` as doubles from the start.
  readonly distances: number[] = [Number.NaN];
  count = 0;
  /** A max-heap of the k smallest squared distances. */
  readonly #heap: Float64Array;
  #distanceError = 0.5;

  constructor(k: number) {
    this.#heap = new Float64Array(k);
  }

  /** Starts a query whose squared distances have an absolute error of at most `distanceError`. */
  reset(distanceError = 0): void {
    for (let i = 0; i < this.#heap.length; i++) this.#heap[i] = Infinity;
    this.#distanceError = distanceError;
    this.bound = Infinity;
    this.count = 0;
  }

  /** Adds a point whose squared distance is within `bound`. */
  addCandidate(row: number, distance: number): void {
    const heap = this.#heap;
    this.rows[this.count] = row;
    this.distances[this.count++] = distance;
    if (distance >= heap[0]) return;
    let parent = 0;
    for (let child = 1; child < heap.length; child = 2 * parent + 1) {
      if (child + 1 < heap.length) child += +(heap[child + 1] > heap[child]);
      if (heap[child] <= distance) break;
      heap[parent] = heap[child];
      parent = child;
    }
    heap[parent] = distance;
    this.bound = heap[0] * (1 + TIE_TOLERANCE) + this.#distanceError;
  }

  /**
   * Calls `visit` with each neighbor and its vote. Points that tie with the k-th share the remaining
   * votes. `byDistance` divides a vote by the distance, so duplicates of the query get all the weight.
   */
  forEachVote(byDistance: boolean, visit: (row: number, vote: number) => void): void {
    const { rows, distances, count, bound } = this;
    const tieStart = this.#heap[0] * (1 - TIE_TOLERANCE) - this.#distanceError;
    let closerCount = 0;
    let neighborCount = 0;
    let minDistance = Infinity;
    for (let i = 0; i < count; i++) {
      closerCount += +(distances[i] < tieStart);
      neighborCount += +(distances[i] <= bound);
      if (distances[i] < minDistance) minDistance = distances[i];
    }
    const tiedVote = (this.#heap.length - closerCount) / (neighborCount - closerCount);
    for (let i = 0; i < count; i++) {
      const distance = distances[i];
      if (distance > bound) continue;
      const weight = byDistance && distance > minDistance ? Math.sqrt(minDistance / distance) : 1;
      visit(rows[i], distance < tieStart ? weight : tiedVote * weight);
    }
  }
}
