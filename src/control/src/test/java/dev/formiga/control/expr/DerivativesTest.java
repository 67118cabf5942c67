package dev.formiga.control.expr;

import static dev.formiga.control.expr.RandomExpressions.SLOTS;
import static dev.formiga.control.expr.RandomExpressions.bind;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.control.io.Location;
import dev.formiga.runtime.expr.Expression;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DerivativesTest {
  /** Each is defined everywhere with moderate derivatives, and smooth at almost every point. */
  private static final List<String> FORMS =
      List.of(
          ("(A+B);(A-B);(A*B);(A/(2+sin(B)));((2+sin(A))^cos(B));(A^2);(sin(A)^3);(-A);exp(cos(A));"
                  + "if(x<y,A,B);min(A,B+0.1);max(A,B+0.1);mod(A+0.1,3+cos(B));atan2(A,2+cos(B));"
                  + "hypot(A,2+sin(B));log(2+sin(A));sqrt(2+cos(A));abs(A+0.1);tan(sin(A));"
                  + "asin(sin(A)/2);acos(sin(A)/2);atan(A);tanh(A);(floor(x)*A);wrap(A)")
              .split(";"));

  private static void assertSlope(Expression f, Expression slope, int slot, double[] point) {
    double[] above = point.clone();
    double[] below = point.clone();
    above[slot] += 1e-6;
    below[slot] -= 1e-6;
    double difference = (f.evaluate(above) - f.evaluate(below)) / 2e-6;
    // Rounding leaves some 1e-16/1e-6 of the value in the difference, and truncation 1e-12 f'''.
    double size = 1 + Math.abs(f.evaluate(point)) + Math.abs(difference);
    assertEquals(difference, slope.evaluate(point), 1e-7 * size, f.toString());
  }

  @Property(tries = 500, seed = "1")
  void firstAndSecondDerivativesAgreeWithCentralDifferences(@ForAll long seed) {
    Random random = new Random(seed);
    Expression f = bind(RandomExpressions.text(random, FORMS, 3));
    double[] point = random.doubles(3, -2, 2).toArray();
    Derivatives derivatives = new Derivatives();
    for (int i = 0; i < 2; i++) {
      assertSlope(f, derivatives.of(f, i), i, point);
      for (int j = 0; j < 2; j++)
        assertSlope(derivatives.of(f, i), derivatives.of(f, i, j), j, point);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "abs(x); 0; 0; 0",
        "max(x, 0); 0; 0.5; 0",
        "clip(x, -1, 1); 2; 0; 0",
        "sqrt(max(x, 0)); -1; 0; 0",
        "max(x, 0)^0.5; -1; 0; 0",
        "asin(clip(x, -1, 1)); 2; 0; 0",
        "sqrt(1 + x^2); 0; 0; 1",
        "hypot(x, y); 0; 0; 0",
        "x^2; 0; 0; 2",
        "x^3; -2; 12; -12",
        "x^t; -2; 12; -12",
        "if(x > 0, log(x), 3*x); -1; 3; 0",
        "x*(x > 0); 0; 0; 0"
      })
  void isFiniteWhereThereIsNoDerivative(String text, double x, double first, double second) {
    double[] point = {x, 0, 3};
    assertEquals(first, new Derivatives().of(bind(text), 0).evaluate(point), 1e-14);
    assertEquals(second, new Derivatives().of(bind(text), 0, 0).evaluate(point), 1e-14);
  }

  @Test
  void aDerivativeThatIsZeroByFormIsAConstant() {
    assertTrue(new Derivatives().of(bind("x*sin(y)"), 0, 0) instanceof Expression.Constant);
  }

  @Test
  void aLongChainThatUsesEachLinkTwiceIsDifferentiatedAndCompiled() {
    Location here = Location.inCode("here");
    Scope scope = Scope.of(SLOTS, Map.of()).withExpression("a0", Formula.parse("x^2", here));
    for (int i = 1; i <= 200; i++)
      scope = scope.withExpression("a" + i, Formula.parse("y*a%d + a%<d".formatted(i - 1), here));
    Expression f = Formula.parse("a200", here).bind(SLOTS, scope);
    // f = x²(1 + y)^200, so its mixed derivative is 400x(1 + y)^199.
    ColumnExpression mixed = new ColumnExpression(new Derivatives().of(f, 0, 1), 2);
    double value = mixed.evaluate(new double[][] {{3}, {1}}, new double[3], 1)[0];
    assertEquals(Math.scalb(1200.0, 199), value);
  }
}
