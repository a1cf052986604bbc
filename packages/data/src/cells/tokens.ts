// Words with a fixed meaning in a cell: missing values, spreadsheet errors and booleans.

const MISSING_TOKEN = /^(n\/?a|#n\/a|<na>|nan|null|\\n|\?)$/i;

/** Formula errors of Excel (English, German, French and Spanish) and of LibreOffice. */
const SPREADSHEET_ERROR =
  /^(#¡?(DIV\/0|VALUE|REF|NUM|NULL|SPILL|CALC|ERROR|WERT|BEZUG|ZAHL|VALEUR|NOMBRE|VALOR)!|#¿?(NAME|NOM|NOMBRE)\?|#NV|Err:5\d\d)$/;

const TRUE_TOKEN = /^(1|true|t|yes|y|wahr|vrai|ja|oui)$/i;
const FALSE_TOKEN = /^(0|false|f|no|n|falsch|faux|nein|non)$/i;

/** Sales regions, among which NA is North America. */
const REGION_CODE = /^(EU|EMEA|APAC|LATAM)$/i;

/** Whether text is a conventional marker of a missing value, such as NA or null. */
export function isMissingToken(text: string): boolean {
  // pandas writes NaT for a missing date or duration. In another case, it is a name.
  return MISSING_TOKEN.test(text) || text === "NaT";
}

/** Whether text is the result of a failed spreadsheet formula, such as #DIV/0!. */
export function isSpreadsheetError(text: string): boolean {
  return SPREADSHEET_ERROR.test(text);
}

/** Parses true, yes, 1 and their other spellings. Returns `undefined` for other text. */
export function parseBoolean(text: string): boolean | undefined {
  if (TRUE_TOKEN.test(text)) return true;
  return FALSE_TOKEN.test(text) ? false : undefined;
}

/** Whether the distinct values of a column are all booleans. */
export function areBooleans(values: readonly string[]): boolean {
  if (!values.every((value) => parseBoolean(value) !== undefined)) return false;
  // Single letters from different pairs, such as N and F, are codes.
  const matchesPair = (pair: RegExp): boolean => values.every((value) => pair.test(value));
  return !values.some((value) => /^[a-z]$/i.test(value)) || [/^[tf]/i, /^[yn]/i].some(matchesPair);
}

/**
 * Whether the token NA, in some letter case, is more likely a category than a missing value, given
 * the column's other distinct `texts`: at least half are two-letter codes in the same case (EU, AS;
 * Fe, Cl), or one is a sales region.
 */
export function isLikelyCategory(token: string, texts: readonly string[]): boolean {
  if (token.length !== 2 || areBooleans(texts)) return false;
  const getCasePattern = (text: string): string =>
    text.replace(/[a-z]/g, "a").replace(/[A-Z]/g, "A");
  const tokenPattern = getCasePattern(token);
  const similar = texts.filter(
    (text) => text.length === 2 && getCasePattern(text) === tokenPattern,
  );
  return 2 * similar.length >= texts.length || texts.some((text) => REGION_CODE.test(text));
}
