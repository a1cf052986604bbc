import { strFromU8, unzipSync, zipSync } from "fflate";
import { throwInputError } from "../errors.js";
import { checkLimit } from "../limits.js";

/** The signature of an entry in a ZIP file's central directory, and the offset of its CRC-32. */
const DIRECTORY_SIGNATURE = 0x02014b50;
const CHECKSUM_OFFSET = 16;

/** The number of a row, or the address of a cell that has content. */
const ROW_OR_CELL =
  /<(?:\w+:)?(?:row\s[^<>]*?\br=["'](\d+)|c\s[^<>]*?\br=["']([A-Z]+)(\d+)[^<>/]*>)/g;

/** Reads the checksums of an archive's `entryCount` entries, which fflate does not verify. */
function readChecksums(archive: Uint8Array, entryCount: number): number[] {
  const view = new DataView(archive.buffer, archive.byteOffset, archive.byteLength);
  const checksums: number[] = [];
  for (let i = archive.length - 2 * CHECKSUM_OFFSET; i >= 0 && checksums.length < entryCount; i--) {
    if (view.getUint32(i, true) !== DIRECTORY_SIGNATURE) continue;
    checksums.push(view.getUint32(i + CHECKSUM_OFFSET, true));
  }
  return checksums;
}

/** Counts the cells from A1 to a sheet's last row and column, all of which the parser allocates. */
function countSheetCells(name: string, xml: Uint8Array): number {
  let [rowCount, columnCount, lastRow] = [0, 0, 0];
  for (const [, rowNumber, letters, cellRow] of strFromU8(xml).matchAll(ROW_OR_CELL)) {
    lastRow = Number(rowNumber ?? Math.max(lastRow, Number(cellRow)));
    checkLimit(name, "rows", lastRow);
    if (!letters) continue;
    const column = [...letters].reduce((sum, letter) => 26 * sum + parseInt(letter, 36) - 9, 0);
    rowCount = Math.max(rowCount, lastRow);
    columnCount = Math.max(columnCount, column);
  }
  return rowCount * columnCount;
}

/**
 * Decompresses the XML parts of a workbook, and checks their sizes and checksums. It returns them as
 * an uncompressed archive, which the parser reads without starting workers of its own.
 */
export function unpackWorkbook(name: string, archive: Uint8Array): Uint8Array<ArrayBuffer> {
  let [entryCount, byteCount] = [0, 0];
  const parts = unzipSync(archive, {
    filter({ name: path, size, originalSize }) {
      entryCount++;
      if (!/\.xml(\.rels)?$/.test(path)) return false;
      byteCount += Math.max(size, originalSize);
      checkLimit(`${name}, once decompressed,`, "bytes", byteCount);
      return true;
    },
  });
  if (!parts["xl/workbook.xml"]) {
    const message =
      "This is not a table: it is a ZIP archive, but no .xlsx workbook. Extract its table, or save it as .xlsx or CSV.";
    throwInputError(name, message);
  }
  const contents = Object.values(parts);
  const unpacked = zipSync(parts, { level: 0 }) as Uint8Array<ArrayBuffer>;
  const declared = new Set(readChecksums(archive, entryCount));
  if (!declared.isSupersetOf(new Set(readChecksums(unpacked, contents.length)))) {
    throw new RangeError("a part does not match its checksum");
  }
  const cellCount = contents.reduce((sum, xml) => sum + countSheetCells(name, xml), 0);
  checkLimit(name, "cells", cellCount);
  return unpacked;
}
