/**
 * −(edge / strength)·ln(1 − strength·z / edge), continued with slope 1 beyond `edge`. It fixes 0, has
 * slope 1 there, and commutes with a rescaling of both z and `edge`.
 */
export function warpValue(z: number, edge: number, strength: number): number {
  if (strength === 0 || edge === 0) return z;
  const inside = z / edge > 1 ? edge : z;
  return z - inside - (edge / strength) * Math.log1p((-strength * inside) / edge);
}
