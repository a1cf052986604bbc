/** Captures sign, days, hours, minutes, seconds and am or pm: 36:15:00, 1 days 02:00:00. */
const CLOCK_DURATION =
  /^(-?)(?:(\d+) days?,? \+?)?(\d+):([0-5]\d)(?::([0-5]\d(?:[.,]\d+)?))?(?: ?([ap])m)?$/i;
/** The other patterns capture the same fields, and leave out those that their format lacks. */
const WHOLE_DAYS = /^(-?)(\d+) days?$/;
const FRACTIONAL_MINUTES = /^(-?)()()(\d+):([0-5]\d[.,]\d+)$/;
const ISO_DURATION = /^(-?)P(?=.*T\d)(?:(-?\d+)D)?T(?:(\d+)H)?(?:(\d+)M)?(?:(\d+(?:[.,]\d+)?)S)?$/;

/**
 * Parses a duration, or a time of day as the time since midnight, into seconds. Returns NaN for
 * other text. Two fields without a fraction, as in 25:30, are hours and minutes.
 */
export function parseDuration(text: string): number {
  const match =
    CLOCK_DURATION.exec(text) ??
    FRACTIONAL_MINUTES.exec(text) ??
    WHOLE_DAYS.exec(text) ??
    ISO_DURATION.exec(text);
  if (!match) return NaN;
  const [, sign, days = "", hours = "", minutes = "", seconds = "", meridiem] = match;
  if (meridiem && Number(hours) > 12) return NaN;
  const hourCount = meridiem
    ? (Number(hours) % 12) + (/p/i.test(meridiem) ? 12 : 0)
    : Number(hours);
  const daySeconds = 86_400 * Number(days);
  const clockSeconds = 3600 * hourCount + 60 * Number(minutes) + Number(seconds.replace(",", "."));
  if (!sign) return daySeconds + clockSeconds;
  // Python and pandas negate only the days: "-1 days +23:00:00" is minus one hour.
  return text.includes("day") ? clockSeconds - daySeconds : -(daySeconds + clockSeconds);
}
