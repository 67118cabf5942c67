package dev.formiga.runtime.expr;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.DoubleRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExpressionTest {
  private static double value(String text, double x) {
    return Expression.parse(text).bind(List.of("x"), Map.of("k", 10.0)).evaluate(new double[] {x});
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "1 + 2*x; 7",
        "-x^2; -9",
        "2^x^2; 512",
        "2**-1; 0.5",
        "k - x - 2; 5",
        "k/2/5; 1",
        "(x > 2) + (x <= 2); 1",
        "x == 1 + 2; 1",
        "x != 3; 0",
        "min(k, x, 4); 3",
        "max(-x, .5e1); 5",
        "abs(-x)*floor(2.9); 6",
        "sqrt(exp(log(16))); 4",
        "cos(pi); -1"
      })
  void followsTheUsualPrecedence(String text, double expected) {
    assertEquals(expected, value(text, 3), 1e-14);
  }

  @Property(seed = "1")
  void agreesWithJava(@ForAll @DoubleRange(min = -9, max = 9) double x) {
    assertEquals(
        Math.tanh(x) / (1 + x * x) - 10 * Math.sin(-x),
        value("tanh(x)/(1 + x^2) - k*sin(-x)", x),
        1e-14);
  }

  @Test
  void aComparisonDoesNotHideNaN() {
    assertTrue(Double.isNaN(value("log(x) > 0", -1)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "1 +; the end",
        "2 x; operator",
        "(1; \")\"",
        "foo(1); foo",
        "min(1); second",
        "1 < x < 2; chain",
        "y; unknown name",
        "0,5; operator"
      })
  void namesWhatIsWrong(String text, String cause) {
    assertTrue(
        assertThrows(ExpressionException.class, () -> value(text, 0)).getMessage().contains(cause));
  }

  @Test
  void refusesWhatWouldOverflowTheStack() {
    for (String text :
        List.of(
            "(".repeat(5000) + "1",
            "-".repeat(5000) + "1",
            "x" + "+x".repeat(5000),
            "1".repeat(200_000))) {
      assertTrue(
          assertThrows(ExpressionException.class, () -> Expression.parse(text))
              .getMessage()
              .contains("limit"));
    }
  }
}
