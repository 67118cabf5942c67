package dev.formiga.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.formiga.runtime.Refusal;
import org.junit.jupiter.api.Test;

class FlagsTest {
  @Test
  void aLibrarysSettingBecomesItsFlag() {
    assertEquals(
        new Refusal("--engine counts", "it needs --plant model", "Leave out --engine"),
        Flags.translate(
            new Refusal(
                "`engine counts`", "it needs `the model as the plant`", "Leave out `engine`")));
  }

  @Test
  void theUsersOwnTextStaysAsItIs() {
    Refusal refusal = new Refusal("my `rate`.yaml:3", "unknown key \"`rate` $1\"", "Try `\\x`");
    assertEquals(refusal, Flags.translate(refusal));
  }
}
