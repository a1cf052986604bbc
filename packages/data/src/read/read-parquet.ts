import {
  type Compressors,
  type FileMetaData,
  parquetMetadata,
  parquetRead,
  parquetSchema,
} from "hyparquet";
import { compressors } from "hyparquet-compressors";
import type { Column } from "../column.js";
import { checkLimit } from "../limits.js";
import type { TableContents } from "../table.js";
import { flattenColumn, numberRecords } from "./field-collector.js";
import type { Notation } from "./options.js";

/** The unnamed index that pandas stores beside a data frame's columns. */
const PANDAS_INDEX = /^__index_level_\d+__$/;

/** Checks the sizes that the file declares, before any page is decompressed. */
function checkDeclaredSizes(name: string, { num_rows, row_groups }: FileMetaData): void {
  checkLimit(name, "rows", Number(num_rows));
  let [cellCount, byteCount] = [0, 0];
  for (const { meta_data } of row_groups.flatMap(({ columns }) => columns)) {
    cellCount += Number(meta_data?.num_values ?? 0);
    byteCount += Number(meta_data?.total_uncompressed_size ?? 0);
  }
  checkLimit(name, "cells", cellCount);
  checkLimit(`${name}, once decompressed,`, "bytes", byteCount);
}

/** Wraps each codec to total the sizes of its pages, which may exceed what the file declares. */
function createLimitedCompressors(name: string): Compressors {
  let byteCount = 0;
  const entries = Object.entries(compressors).map(([codec, decompress]) => [
    codec,
    (input: Uint8Array, length: number) => {
      byteCount += length;
      checkLimit(`${name}, once decompressed,`, "bytes", byteCount);
      return decompress(input, length);
    },
  ]);
  return Object.fromEntries(entries);
}

/** Reads a Parquet file, one column at a time. */
export async function readParquet(
  name: string,
  bytes: Uint8Array,
  { decimal }: Notation,
): Promise<TableContents> {
  const file = bytes.slice().buffer;
  const metadata = parquetMetadata(file);
  checkDeclaredSizes(name, metadata);
  const rowCount = Number(metadata.num_rows);
  const columnNames = parquetSchema(metadata).children.map(({ element }) => element.name);
  checkLimit(name, "columns", columnNames.length);
  const options = { file, metadata, compressors: createLimitedCompressors(name) };
  const columns: Column[][] = [];
  for (const columnName of columnNames.filter((columnName) => !PANDAS_INDEX.test(columnName))) {
    let values: unknown[] = [];
    const onComplete = (rows: unknown[][]): void => {
      values = rows.map(([value]) => value);
    };
    await parquetRead({ ...options, columns: [columnName], onComplete });
    if (values.length !== rowCount) {
      throw new RangeError(`${columnName} has ${values.length} values; expected ${rowCount}`);
    }
    columns.push(flattenColumn(name, columnName, values, decimal));
  }
  return numberRecords(columns.flat(), rowCount);
}
