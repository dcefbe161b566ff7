import { IANAZone } from "luxon";
import { z } from "zod";

export const name = z
  .string()
  .regex(
    /^[A-Za-z0-9][A-Za-z0-9_.-]{0,99}$/,
    'Use up to 100 letters, digits, "-", "_" or ".", starting with a letter or digit.',
  );

export const columnName = z
  .string()
  .min(1, "A column's name cannot be empty.")
  .max(255)
  .regex(/^\P{Cc}*$/u, "A column's name cannot hold control characters.")
  .refine((text) => !text.startsWith("__"), 'Names that start with "__" belong to Druid and Henge.');

/** Free text. PostgreSQL cannot store the NUL character or half of a surrogate pair. */
export const text = (most: number) =>
  z
    .string()
    .max(most)
    .regex(/^[^\0\p{Cs}]*$/u, "The text holds a character that cannot be stored.");

const unitMs = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };

export const duration = z
  .string("Write a duration as a number and a unit: 30s, 10m, 2h or 1d.")
  .regex(/^\d{1,4}[smhd]$/, "Write a duration as a number and a unit: 30s, 10m, 2h or 1d.");

export const millisOf = (text: string): number =>
  Number.parseInt(text, 10) * unitMs[text.at(-1) as keyof typeof unitMs];

export const zone = z
  .string()
  .refine(
    (text) => /^[A-Za-z]/.test(text) && IANAZone.isValidZone(text),
    "Name a time zone as the IANA database does, such as UTC, Europe/Paris or Asia/Kolkata.",
  )
  // Druid is strict about letter case, and knows few abbreviations.
  .transform((text) => {
    const known = new Intl.DateTimeFormat("en", { timeZone: text }).resolvedOptions().timeZone;
    return /^[A-Z][a-z]+\/[A-Z][a-z]/.test(text) && known.toLowerCase() !== text.toLowerCase() ? text : known;
  });

/** A choice among fixed words, typed in any letter case. */
export const choice = <const T extends readonly [string, ...string[]]>(options: T) =>
  z.preprocess(
    (typed: T[number]) => options.find((option) => option.toLowerCase() === String(typed).toLowerCase()) ?? typed,
    z.enum(options),
  );
