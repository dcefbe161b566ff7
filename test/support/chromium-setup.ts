import { requireChromium } from "./chromium";

/** Before any test runs, so that a missing browser is known at once. */
export default function setup() {
  requireChromium();
}
