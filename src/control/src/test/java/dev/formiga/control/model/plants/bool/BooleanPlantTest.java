package dev.formiga.control.model.plants.bool;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.control.Synthesizer;
import dev.formiga.control.io.InputException;
import dev.formiga.control.model.kernel.Kernel;
import dev.formiga.control.model.kernel.KernelTest;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.runtime.law.TableLaw;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BooleanPlantTest {
  /** Example 11 of Barão's thesis (2008), which prints the law to four decimals. */
  @Test
  void threeGenesGetThePublishedLaw() {
    TableLaw law =
        (TableLaw)
            Synthesizer.synthesize(
                    Scenario.parse(
                        """
        plant: {type: boolean, rules: {a: "!c", b: a & drug, c: "!b"}, inputs: [drug], flip: 0.1}
        ideal: {state: [1, 10000, 1, 1, 1, 1, 1, 1]}
        horizon: 5
        """))
                .controller()
                .law();
    assertArrayEquals(
        new double[] {0.5, 0.5, 0.5, 0.5, 0.9999, 1, 0.9922, 0.9957},
        IntStream.range(0, 8).mapToDouble(x -> law.probability(0, x, 0)).toArray(),
        5e-5);
  }

  @Test
  void aBoolNetFileIsReadAsItsToolsWriteIt(@TempDir Path folder) throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("net.bnet"),
            "\uFEFF\r\nTargets, Factors, Probabilities\r\n# a comment, with commas\r\nAB,A | AB&! A, 0.25\r\nA, 1, 1\r\nAB, 0, 0.75 # never\r\nIn, In, 1\r\n");
    Kernel kernel =
        KernelTest.kernel("plant: {type: boolean, network: '" + file + "', inputs: [In]}");
    assertEquals(2, kernel.actions());
    assertArrayEquals(new double[] {0, 1, 0, 0}, KernelTest.dense(kernel, 0, 1));
    assertArrayEquals(new double[] {0, 0.75, 0, 0.25}, KernelTest.dense(kernel, 2, 0));
  }

  @Test
  void twentyGenesNeedNoMatrix() {
    // A shift register fed by the input, with S uniform: only the flips' entropy is left to pay
    // for.
    String rules =
        IntStream.range(1, 20)
            .mapToObj(i -> ", g" + i + ": g" + (i - 1))
            .reduce("g0: u", String::concat);
    double cost =
        Synthesizer.synthesize(
                Scenario.parse(
                    "plant: {type: boolean, rules: {"
                        + rules
                        + "}, inputs: [u], flip: 0.1}\nideal: {state: uniform}\nhorizon: 1"))
            .cost();
    assertEquals(20 * (Math.log(2) + 0.1 * Math.log(0.1) + 0.9 * Math.log(0.9)), cost, 1e-8);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "{gene: gnee & u}; Did you mean \"gene\"",
        "{a: (a | u}; needs \")\"",
        "{a: {a: 0.5, u: 0.6}}; sum to 1.1",
        "{a: a}; in no rule",
        "{b: u, a: !b }; quotes"
      })
  void aBadRuleIsExplained(String rules, String words) {
    String message =
        assertThrows(
                InputException.class,
                () -> Scenario.parse("plant: {type: boolean, rules: " + rules + ", inputs: [u]}"))
            .getMessage();
    assertTrue(message.contains(words), message);
  }
}
