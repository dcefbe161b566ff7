import { uniformInt } from "pure-rand/distribution/uniformInt";
import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";

export function randomFrom(seed) {
  const generator = xoroshiro128plus(seed);
  // Neighbouring seeds start alike.
  generator.jump();
  const int = (least, most) => uniformInt(generator, least, most);
  return { int, chance: (odds) => int(0, 9999) < odds * 10_000, pick: (items) => items[int(0, items.length - 1)] };
}
