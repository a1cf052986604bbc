import { strToU8, zipSync } from "fflate";

const RELATIONSHIPS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

/** `{ serial }` is a date or a time, as days since the end of 1899. */
function formatCell(value, address) {
  if (value === null) return "";
  if (value.serial) return `<c r="${address}" s="1"><v>${value.serial}</v></c>`;
  if (typeof value === "string")
    return `<c r="${address}" t="inlineStr"><is><t>${value}</t></is></c>`;
  return `<c r="${address}" t="${typeof value === "boolean" ? "b" : "n"}"><v>${Number(value)}</v></c>`;
}

function formatRow(row, index) {
  const cells = row.map((value, j) => formatCell(value, `${"ABCDEF"[j]}${index + 1}`));
  return `<row r="${index + 1}">${cells.join("")}</row>`;
}

/** Each sheet is a list of rows, or their XML. */
export function createWorkbook(sheets, level = 6) {
  const names = Object.keys(sheets);
  const formatEach = (format) => names.map(format).join("");
  const parts = {
    "xl/workbook.xml": `<workbook xmlns:r="${RELATIONSHIPS}"><sheets>${formatEach((name, k) => `<sheet name="${name}" sheetId="${k + 1}" r:id="r${k}"/>`)}</sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": `<Relationships><Relationship Id="s" Type="${RELATIONSHIPS}/styles" Target="styles.xml"/>${formatEach((_, k) => `<Relationship Id="r${k}" Type="${RELATIONSHIPS}/worksheet" Target="worksheets/sheet${k}.xml"/>`)}</Relationships>`,
    "xl/styles.xml":
      '<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="22"/></cellXfs></styleSheet>',
  };
  for (const [k, rows] of Object.values(sheets).entries()) {
    const xml = typeof rows === "string" ? rows : rows.map(formatRow).join("");
    parts[`xl/worksheets/sheet${k}.xml`] = `<worksheet><sheetData>${xml}</sheetData></worksheet>`;
  }
  const entries = Object.entries(parts).map(([path, xml]) => [path, strToU8(xml)]);
  return Buffer.from(zipSync(Object.fromEntries(entries), { level }));
}
