package dev.formiga.control.expr;

import static dev.formiga.control.expr.RandomExpressions.FORMS;
import static dev.formiga.control.expr.RandomExpressions.SLOTS;
import static dev.formiga.control.expr.RandomExpressions.bind;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.formiga.control.io.InputException;
import dev.formiga.control.io.Location;
import dev.formiga.runtime.expr.Expression;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class ColumnProgramTest {
  private static final Location HERE = Location.inCode("here");
  private static final double[][] COLUMNS = {
    {-2.5, -1, -0.3, 0, 0.5, 1, 2, 7.25, Double.NaN, Double.POSITIVE_INFINITY},
    {1, -1, 0, 0, 2, -2, 2, 0.3, 1, Double.POSITIVE_INFINITY}
  };

  private static void assertSameAsEachItemAlone(List<Expression> expressions, String text) {
    ColumnProgram program = new ColumnProgram(expressions, 2);
    assertSameAsEachItemAlone(program, expressions, text);
    assertSameAsEachItemAlone(program.copy().compiled(), expressions, text);
  }

  private static void assertSameAsEachItemAlone(
      ColumnProgram program, List<Expression> expressions, String text) {
    int count = COLUMNS[0].length;
    double[][] block = program.evaluate(COLUMNS, new double[] {0, 0, 7}, count);
    for (int k = 0; k < block.length; k++) {
      double[] alone = new double[count];
      for (int i = 0; i < count; i++)
        alone[i] = expressions.get(k).evaluate(new double[] {COLUMNS[0][i], COLUMNS[1][i], 7});
      assertArrayEquals(alone, block[k], text);
    }
  }

  @Test
  void everyOperationGivesWhatTheRuntimeGives() {
    for (String form : FORMS) {
      String text = form.replace("A", "x").replace("B", "y").replace("C", "t");
      assertSameAsEachItemAlone(List.of(bind(text)), text);
    }
  }

  @Property(tries = 150, seed = "1")
  void expressionsThatSharePartsGiveWhatEachGivesAlone(@ForAll long seed) {
    Random random = new Random(seed);
    String shared = RandomExpressions.text(random, FORMS, 2);
    List<String> texts = new ArrayList<>(List.of(shared));
    for (int k = 0; k < 2; k++)
      texts.add(RandomExpressions.text(random, FORMS, 3).replace("0.3", shared));
    assertSameAsEachItemAlone(texts.stream().map(RandomExpressions::bind).toList(), "" + texts);
  }

  @Property(tries = 200, seed = "1")
  void aStandaloneTextHasTheSameValue(@ForAll long seed) {
    String text = RandomExpressions.text(new Random(seed), FORMS, 4);
    Formula formula = Formula.parse(text.replace("0.3", "k") + " + k", HERE);
    Scope scope = Scope.of(SLOTS, Map.of("k", -1.5));
    double[] point = {0.7, -2, 3};
    assertEquals(
        formula.bind(SLOTS, scope).evaluate(point),
        bind(formula.standaloneText(SLOTS, scope)).evaluate(point),
        text);
  }

  @Test
  void compilesAnExpressionAtTheLimits() {
    String text =
        IntStream.range(0, 20)
            .mapToObj(
                group ->
                    IntStream.range(400 * group, 400 * group + 400)
                        .mapToObj(k -> "(x<" + k + ")*y")
                        .collect(Collectors.joining("+", "(", ")")))
            .collect(Collectors.joining("-"));
    assertSameAsEachItemAlone(List.of(bind(text)), "a long sum");
  }

  @Test
  void aTableRefusesAStepOnlyIfItIsNeeded() {
    Signal price = Signal.computed("price", HERE, step -> step > 2 ? Double.NaN : 10 * step);
    Scope scope = Scope.of(SLOTS, Map.of()).withSignals(List.of(price));
    Expression bound = Formula.parse("if(x > 0, exp(0*x)*price, -1)", HERE).bind(SLOTS, scope);
    ColumnExpression common = new ColumnExpression(bound, 2);
    double[] late = {0, 0, 3};
    assertEquals(-1, common.evaluate(new double[][] {{0}}, late, 1)[0]);
    assertThrows(InputException.class, () -> common.evaluate(new double[][] {{1}}, late, 1));
    Expression guarded = Formula.parse("t < 3 and price > 1", HERE).bind(SLOTS, scope);
    assertEquals(0, guarded.evaluate(late));
    assertEquals(0, new ColumnExpression(guarded, 2).evaluate(new double[0][], late, 1)[0]);
    double[][] columns = {{1, 0}, {0, 0}, {2, 3}};
    assertArrayEquals(
        new double[] {20, -1}, new ColumnExpression(bound, 3).evaluate(columns, late, 2));
  }
}
