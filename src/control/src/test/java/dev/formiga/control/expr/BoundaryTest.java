package dev.formiga.control.expr;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.formiga.runtime.expr.Expression;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BoundaryTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          x > 9; [9.0]
          1 < x <= 2; [1.0, 2.0]
          abs(x - 5) > t; [9.0, 1.0]
          10 - 2*x < 4 and y > 1; [3.0]
          12/x > 3 or -x/2 > 3; [4.0, -6.0]
          (x > 1)*(x < 2) > 0; [1.0, 2.0]
          t == 4 and x > 1; [1.0]
          x > 1 and t == 5; [NaN]
          x > y; []
          x*x > 4; []
          x == 3; []
          """)
  void findsWhereAConditionChangesAtStepFour(String condition, String expected) {
    Expression bound = Expression.parse(condition).bind(List.of("x", "y", "t"), Map.of());
    assertEquals(
        expected, Boundary.allOf(bound, "x").stream().map(one -> one.at(4)).toList().toString());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          x > 9 or t >= x; [ABOVE, BELOW]
          9 < x or y > 1 or x <= 2; [ABOVE, BELOW]
          x > 9 and y > 1; [UNKNOWN]
          not (x > 9); [UNKNOWN]
          -x > t; [UNKNOWN]
          """)
  void givesASideOnlyWhereTheConditionIsSureToHold(String condition, String expected) {
    Expression bound = Expression.parse(condition).bind(List.of("x", "y", "t"), Map.of());
    assertEquals(
        expected, Boundary.allOf(bound, "x").stream().map(Boundary::holds).toList().toString());
  }
}
