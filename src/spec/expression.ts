/** Builders of Druid expressions. Whatever a user typed passes through `literal` or `identifier`, and stays text. */

const escaped = (text: string) =>
  text.replace(/[^ -~]|['"\\]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);

export const literal = (text: string): string => `'${escaped(text)}'`;

/** Druid's grammar wants a decimal point, and no plus sign in the exponent. */
export const double = (value: number): string => `(${value.toExponential(16).replace("+", "")})`;

export const identifier = (name: string): string => `"${escaped(name)}"`;

/** The result of the first case whose test holds. */
export const firstOf = (cases: [test: string, result: string][], otherwise: string): string =>
  cases.length === 0 ? otherwise : `case_searched(${cases.flat().join(", ")}, ${otherwise})`;

export const all = (tests: string[]): string => (tests.length === 0 ? "1" : `(${tests.join(" && ")})`);

export const any = (tests: string[]): string => (tests.length === 0 ? "0" : `(${tests.join(" || ")})`);

/** Druid's logic has three values. This makes "unknown" false. */
export const surely = (test: string): string => `nvl(${test}, 0)`;

export const transform = (name: string, expression: string) => ({ type: "expression", name, expression });
