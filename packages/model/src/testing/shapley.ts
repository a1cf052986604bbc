/**
 * Computes Shapley values from their definition, by enumerating all coalitions. `getValue` receives a
 * coalition as a bit mask of players.
 */
export function enumerateShapleyValues(
  playerCount: number,
  getValue: (coalition: number) => number,
): number[] {
  const factorial = (n: number): number => (n > 1 ? n * factorial(n - 1) : 1);
  const values = Array.from({ length: 2 ** playerCount }, (_, coalition) => getValue(coalition));
  return Array.from({ length: playerCount }, (_, player) =>
    values.reduce((sum, value, coalition) => {
      if (coalition & (1 << player)) return sum;
      const size = coalition.toString(2).replaceAll("0", "").length;
      const weight = (factorial(size) * factorial(playerCount - size - 1)) / factorial(playerCount);
      return sum + weight * (values[coalition | (1 << player)] - value);
    }, 0),
  );
}
