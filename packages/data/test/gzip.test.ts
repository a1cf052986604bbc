import { gzipSync } from "node:zlib";
import { LIMITS, readTable } from "@tunekit/data";
import { describe, expect, it } from "vitest";

describe("gzip", () => {
  it("is named when a file's name does not show it", async () => {
    await expect(readTable(gzipSync("a,b\n1,2\n"), { name: "t.csv" })).rejects.toThrow(
      /t\.csv.*`gzip`/,
    );
  });

  it("that is large is read whole", async () => {
    const note = "n".repeat(4000);
    const lines = Array.from({ length: 9000 }, (_, i) => `${i},${note}\n`);
    const table = await readTable(gzipSync(`x,note\n${lines.join("")}`, { level: 1 }), {
      gzip: true,
    });
    expect([...table.column("x").numbers]).toEqual(lines.map((_, i) => i));
    expect(table.column("note").texts).toEqual([note]);
  });

  it("of several members is read whole", async () => {
    const members = ["x,y\n1,2\n", "3,4\n".repeat(9000), "5,6\n"].map((text) => gzipSync(text));
    const table = await readTable(Buffer.concat(members), { gzip: true });
    expect([table.rows, table.column("y").numbers.at(-1)]).toEqual([9002, 6]);
  });

  it("is read whole with zero padding between and after its members", async () => {
    for (const length of [1, 512, 40_000]) {
      const padding = Buffer.alloc(length);
      const file = Buffer.concat([gzipSync("x,y\n1,2\n"), padding, gzipSync("3,4\n"), padding]);
      expect((await readTable(file, { gzip: true })).head(9).join(" ")).toBe("1,2 3,4");
    }
  });

  it("is rejected if any byte of its data is corrupt, or other bytes follow it", async () => {
    const values = Array.from({ length: 60 }, (_, i) => Math.sin(i));
    const file = gzipSync(`x\n${values.join("\n")}\n`);
    const corrupt = Array.from({ length: file.length - 10 }, (_, i) =>
      Uint8Array.from(file).with(10 + i, ~file[10 + i]),
    );
    for (const bytes of [...corrupt, Buffer.concat([file, Buffer.from("1\n2\n")])]) {
      await expect(readTable(bytes, { gzip: true })).rejects.toThrow("damaged");
    }
  });

  it("that states a size past the limit is rejected from its start alone", async () => {
    const member = gzipSync(Buffer.alloc(LIMITS.bytes / 50, "1,2\n"));
    const file = Buffer.alloc(64 * member.length, "not gzip");
    member.copy(file);
    file.writeUInt32LE(LIMITS.bytes + 1, file.length - 4);
    await expect(readTable(file, { gzip: true })).rejects.toMatchObject({ code: "too_large" });
  });

  it("that is truncated is not called too large, whatever its last bytes say", async () => {
    const numbers = Array.from({ length: 100_000 }, (_, i) => Math.sin(i));
    const cut = gzipSync(`x\n${numbers.join("\n")}`).subarray(0, -1000);
    cut.writeUInt32LE(LIMITS.bytes + 1, cut.length - 4);
    expect(1000 * cut.length).toBeGreaterThan(LIMITS.bytes);
    await expect(readTable(cut, { gzip: true })).rejects.toThrow("cut short");
  });

  it("of members that add up past the limit is rejected without being held", async () => {
    const member = gzipSync(Buffer.alloc(LIMITS.bytes / 50, "1,2\n"));
    const getPeakBytes = () => 1024 * process.resourceUsage().maxRSS;
    const before = getPeakBytes();
    await expect(
      readTable(Buffer.concat(new Array(51).fill(member)), { gzip: true }),
    ).rejects.toMatchObject({ code: "too_large" });
    expect(getPeakBytes() - before).toBeLessThan(LIMITS.bytes / 3);
  });
});
