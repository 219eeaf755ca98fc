import { expect, it } from "vitest";
import { redact } from "../../src/redaction/redact";

function expectMasked(sentence, secrets) {
  for (const secret of secrets)
    expect(redact(sentence.replace("§", () => secret))).toBe(sentence.replace("§", "[redacted]"));
}

const MIXED = ["hunter2", "Tr0ub4dor&3", "p@ssw0rd!", "Summer2024"];

it.each([
  "ssh into the nas, the password is §",
  "The password is §. Then check the disks",
  "my password's § and the user is bob",
  "the root password for the staging box is §, thanks",
  "Password is: §",
  "the password is\n§",
  "the wifi passphrase was § before",
  "change the admin password to §",
  "the password has been changed to § for now",
  "the password should be §",
  "the sudo password I use is §",
  "pw is §",
  "log in with password § please",
  "username bob and password §",
  "the root pass is probably §",
  "password - §",
  "password for the db: §",
  "here is the password: §",
  "the password is **§**",
  "use § as the password",
  "try § for the sudo password",
  "§ is my password",
  "type § when it asks for the password",
  "das Passwort ist §",
  "la contraseña es §",
  "数据库密码是§，谢谢",
])("masks any password in %j", (sentence) => expectMasked(sentence, [...MIXED, "swordfish", "482193"]));

it.each([
  "user bob, pass §",
  "log in as admin with §",
  "the login is admin / §",
  "creds: §",
  "the credentials are admin and §",
  "the secret is §",
  "my api key is §",
  "if it wants a password, it's §",
  "It needs a password. It's §",
  "It needs a password. Use §",
  "the password (§) no longer works",
  "the password is still the old one, §",
  "§ is the password",
])("masks a password with digits in %j", (sentence) => expectMasked(sentence, MIXED));

it.each([
  "my PIN is §",
  "the pin for the card is §.",
  "unlock it with PIN §",
  "pin: §",
  "set the pin to §",
  "the 2FA code is §",
  "passcode §",
])("masks the number in %j", (sentence) => expectMasked(sentence, ["4821", "048 213", "553-051-610"]));

it("masks a phrase, and both passwords of a change", () => {
  const phrase = ["correct horse battery staple"];
  expectMasked("the passphrase is §, so decrypt it", phrase);
  expectMasked('log in with the password "§" please', phrase);
  expect(redact("change the password from hunter2 to hunter3")).toBe(
    "change the password from [redacted] to [redacted]",
  );
});

it.each([
  "the password is required",
  "The password is incorrect. Try again",
  "the password is not being saved",
  "the password is hashed with argon2id and sha256",
  "the password is in .env",
  "the password is 128 characters long",
  "the password field is misaligned in login2.tsx",
  "add a password reset page",
  "use the password field instead",
  "it asks for a password to decrypt the file",
  "Password must be at least 8 characters",
  "use bcrypt for password hashing",
  "pin react to 18.2.0, and pin numpy2 too",
  "make the tests pass on python3.12",
  "the token is expired",
  "pwd is /home/me",
])("leaves %j alone", (sentence) => expect(redact(sentence)).toBe(sentence));
