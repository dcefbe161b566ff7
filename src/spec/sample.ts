import type { Format } from "../model/dataset";
import type { InputSource } from "../model/run";
import { inputFormatOf, listDelimiter, noTimestamp, type Recipe } from "./input";

const asIs = {
  dataSource: "sample",
  timestampSpec: noTimestamp,
  dimensionsSpec: {},
  granularitySpec: { rollup: false },
};

/** Rows as Druid parses them, before any setting of an ingestion applies. */
export const rowsRecipe = (inputSource: InputSource, format: Format): Recipe => ({
  dataSchema: asIs,
  io: { inputSource, inputFormat: inputFormatOf(format) },
});

/** Each line whole, as the column `line`. Druid undoes any compression. */
export const linesRecipe = (inputSource: InputSource): Recipe => ({
  dataSchema: asIs,
  io: {
    inputSource,
    inputFormat: { type: "regex", pattern: "(?s)(.{0,4000}).*", columns: ["line"], listDelimiter },
  },
});
