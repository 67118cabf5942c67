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
        "cos(pi); -1",
        "x and k; 1",
        "0 or 0*x; 0",
        "x > 2 or x > 5 and x > 9; 1",
        "not x > 5 and x > 9; 0",
        "not not x; 1",
        "not -x + 3; 1",
        "1 < x <= 3 != 4; 1",
        "5 > x > 4; 0",
        "(5 > x) > 0.5; 1",
        "if(x < 0, log(-x), k); 10",
        "x < 0 and log(-x) > 1; 0",
        "x > 0 or log(-x) > 1; 1",
        "mod(-7, x); 2",
        "mod(1, -x); -2",
        "clip(k, -1, x); 3",
        "sign(-x) + sign(0); -1",
        "round(2.5) + round(3.5) + round(-2.6); 3",
        "ceil(-2.6); -2",
        "atan2(1, 0)/pi; 0.5",
        "hypot(x, 4); 5",
        "tan(atan(0.5)) + (asin(1) + acos(0))/pi; 1.5",
        "wrap(pi)/pi; -1",
        "wrap(x - 4*pi); 3"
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
    for (String text : List.of("not log(x)", "log(x) and 1", "0 or log(x)", "if(log(x), 1, 1)"))
      assertTrue(Double.isNaN(value(text, -1)), text);
  }

  @Test
  void conditionsAgreeWithJavaAtTheEdgesOfArithmetic() {
    double infinity = Double.POSITIVE_INFINITY;
    double[] edges = {-infinity, -Double.MAX_VALUE, -0.0, 0, Double.MIN_VALUE, 1e308, infinity};
    for (double a : edges) {
      for (double b : edges) {
        assertEquals(a < b ? 1 : 0, Operator.LESS.apply(a, b));
        assertEquals(a <= b ? 1 : 0, Operator.AT_MOST.apply(a, b));
        assertEquals(a == b ? 1 : 0, Operator.EQUAL.apply(a, b));
        assertEquals(a != 0 && b != 0 ? 1 : 0, Operator.AND.apply(a, b));
        assertEquals(a != 0 || b != 0 ? 1 : 0, Operator.OR.apply(a, b));
        assertEquals(a != 0 ? b : -b, Operations.choose(a, b, -b));
      }
    }
  }

  @Test
  void noWordIsReserved() {
    List<String> names = List.of("not", "or", "and", "if", "mod");
    Expression sum = Expression.parse("not - or*and + if + mod(mod, 4)", names);
    assertEquals(2, sum.bind(names, Map.of()).evaluate(new double[] {3, 2, 3, 4, 5}));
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
        "if(x, 1); third",
        "x andy; operator",
        "1 + 🔥; \"🔥\"",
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
            "not ".repeat(5000) + "1",
            "0<(".repeat(60) + "x" + ")<2".repeat(60),
            "x" + "+x".repeat(5000),
            "1".repeat(200_000))) {
      assertTrue(
          assertThrows(ExpressionException.class, () -> Expression.parse(text))
              .getMessage()
              .contains("limit"));
    }
  }
}
