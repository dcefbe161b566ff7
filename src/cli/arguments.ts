import { InvalidArgumentError } from "commander";
import { suggest } from "../model/words";

export const wholeNumber = (least: number, most: number) => (typed: string) => {
  if (/^\d+$/.test(typed) && Number(typed) >= least && Number(typed) <= most) return Number(typed);
  throw new InvalidArgumentError(`Give a whole number from ${least} to ${most.toLocaleString("en-US")}.`);
};

/** In any letter case, singular or plural. */
export const oneOf =
  <const T extends string>(words: readonly T[]) =>
  (typed: string): T => {
    const found = words.find((word) => [word, `${word}s`].some((form) => form.toLowerCase() === typed.toLowerCase()));
    if (found) return found;
    throw new InvalidArgumentError(suggest(typed, words));
  };
