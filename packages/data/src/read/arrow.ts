// Reads Apache Arrow objects through their public interface, so that the library is no dependency.

/** The parts of an Arrow `DataType` that say what a stored number means. */
interface ArrowType {
  readonly typeId: number;
  readonly unit?: number;
  readonly scale?: number;
  readonly dictionary?: ArrowType;
}

/** A column's values: an array, a typed array or an Arrow `Vector`. */
export interface ValueList extends Iterable<unknown> {
  readonly length: number;
}

/** An Arrow `Table` or `RecordBatch`. */
export interface ArrowTable {
  readonly schema: { readonly fields: readonly { readonly name: string }[] };
  getChildAt(index: number): ValueList | null;
}

/** The identifiers of these types in the Arrow format's schema. */
const [DECIMAL, DATE, TIME, TIMESTAMP, DURATION] = [7, 8, 9, 10, 18];

/** Returns the conversion of a type whose values Arrow gives as unscaled numbers. */
function getConversion(type: ArrowType): ((value: unknown) => unknown) | undefined {
  const { typeId, unit = 0, scale = 0 } = type.dictionary ?? type;
  if (typeId === DATE || typeId === TIMESTAMP) return (value) => new Date(Number(value));
  // Parsing the digits rounds once, as reading the same decimal from a file does.
  if (typeId === DECIMAL) return (value) => Number(`${value}e${-scale}`);
  // The units are seconds, milliseconds, microseconds and nanoseconds.
  if (typeId === TIME || typeId === DURATION) return (value) => Number(value) / 1000 ** unit;
  return undefined;
}

/** Converts the dates, times and decimals of an Arrow vector. Any other list is returned as it is. */
export function decodeArrowValues(list: ValueList): Iterable<unknown> {
  const { type } = list as { type?: ArrowType };
  const convert = type && getConversion(type);
  return convert ? Array.from(list, (value) => (value === null ? null : convert(value))) : list;
}

/** Lists the name and the vector of each column, if `input` is an Arrow table. */
export function listArrowColumns(input: object): [string, ValueList][] | undefined {
  const table = input as ArrowTable;
  if (typeof table.getChildAt !== "function") return undefined;
  return table.schema?.fields.map(({ name }, j) => [name, table.getChildAt(j) as ValueList]);
}
