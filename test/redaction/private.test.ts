import { expect, it } from "vitest";
import { withoutPrivate } from "../../src/redaction/private";
import { safeLine } from "../../src/redaction/safe-line";

it.each([
  "<private>diary</private>",
  "<PRIVATE>diary</Private>",
  '<private reason="mine">\ndiary\n</private >',
  "< private >diary< / private >",
  "<private>a<private>b</private>diary</private>",
  "<private>diary</private><private>diary</private>",
  "<private key>diary</private>",
  "<private>diary<\\/private>",
])("drops %j", (hidden) => {
  expect(withoutPrivate(`before ${hidden} after`)).toBe("before  after");
  expect(safeLine(`before ${hidden} after`, 80)).toBe("before after");
});

it.each([
  "<private>diary",
  "<Private>diary",
  "<private>a<private>b</private>diary",
  "<private>diary<private/>",
  "<pri\u200bvate>diary",
])("hides all that follows the unclosed %j", (hidden) =>
  expect(safeLine(`before ${hidden}\nafter`, 80)).toBe("before"),
);

it("keeps what follows a long private passage", () => {
  expect(safeLine(`<private>${"diary ".repeat(9999)}</private>fix the login`, 80)).toBe("fix the login");
});

it.each(["expected PKey<Private>, found u8", "ssh -i <private key> host", "<private-ip>:80", "private x: List<int>"])(
  "leaves %j alone",
  (text) => expect(withoutPrivate(text)).toBe(text),
);
